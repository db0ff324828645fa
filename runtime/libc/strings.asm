; The string functions that inner loops call. string.c has the others.

        .include "routine.inc"

        routine _strlen
        MAR     *-
        LAR     AR2,*,AR2
scan:   LACL    *+
        BCND    scan,NEQ
        MAR     *,AR1
        LACL    *
        CMPL
        SAR     AR2,*
        ADDS    *+
        RET

        routine _strcpy
        arguments 2
        LAR     AR3,*+
        LAR     AR2,*,AR3
copy:   LACL    *+,AR2
        SACL    *+,AR3
        BCND    copy,NEQ
        MAR     *,AR5
        LACL    *,AR1
        RET

        routine _strcmp
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*+
        MAR     *+,AR2
next:   LACL    *,AR3
        SUBS    *+,AR2
        BCND    differ,NEQ
        LACL    *+
        BCND    next,NEQ
differ: MAR     *,AR1
        RETC    EQ
        LACL    #1                      ; the difference itself may not fit an int
        RETC    C
        NEG
        RET
