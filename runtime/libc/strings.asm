; The string functions that inner loops call. string.c has the others.

        .include "libc/memory.inc"
        .ref    S$$ORDER

        routine _strlen
        MAR     *-
        LAR     AR2,*,AR2
scan:   .loop   3
        LACL    *+
        BCND    scanned,EQ
        .endloop
        LACL    *+
        BCND    scan,NEQ
scanned: MAR     *,AR1
        LACL    *
        CMPL
        SAR     AR2,*
        ADDS    *+
        RET

        routine _strcpy
        arguments 2
        LAR     AR3,*+
        LAR     AR2,*,AR3
copy:   .loop   2
        LACL    *+,AR2
        SACL    *+,AR3
        BCND    copied,EQ
        .endloop
        LACL    *+,AR2
        SACL    *+,AR3
        BCND    copy,NEQ
copied: MAR     *,AR5
        LACL    *,AR1
        RET

; Compares the characters at AR2, which is current, and AR3. If they are equal, leaves one in ACC.
compare .macro
        LACL    *,AR3
        SUBS    *+,AR2
        BCND    S$$ORDER,NEQ
        LACL    *+
        .endm

        routine _strcmp
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*+
        MAR     *+,AR2
next:   compare
        BCND    S$$ORDER,EQ
        compare
        BCND    next,NEQ
        MAR     *,AR1
        RET

        routine _strncmp
        pointers
        LAR     AR4,*
        B       counted,*,AR4
limited: compare
        BCND    S$$ORDER,EQ
        MAR     *,AR4
counted: BANZ   limited,*-,AR2
        MAR     *,AR1
        LACL    #0
        RET

        routine _strncpy
        pointers
        LAR     AR4,*
        B       room,*,AR4
take:   LACL    *+,AR2
        BCND    fill,EQ
        SACL    *+,AR4
room:   BANZ    take,*-,AR3
filled: MAR     *,AR1
        return_first_argument
fill:   SACL    *+,AR4
        BANZ    fill,*-,AR2
        B       filled

        routine _strchr
        arguments 1
        LAR     AR2,*-,AR2
search: LACL    *+,AR5
        BCND    at_end,EQ
        SUBS    *,AR2
        BCND    search,NEQ
found:  MAR     *-,AR1
        SAR     AR2,*
        LACL    *
        RET
at_end: LACL    *,AR2
        BCND    found,EQ
        MAR     *,AR1
        LACL    #0
        RET
