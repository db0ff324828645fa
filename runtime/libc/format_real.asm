; Between the printf engine and its conversions of floats, which are C.

        .include "libc/format.inc"
        .ref    P$$PUT, P$$START, ___c2xx_format_fixed
        .symdepend ___c2xx_format_fields

        offer   ___c2xx_format_decimals

; AR5 is current: at LETTER before, and at WIDTH after.
        routine P$$REAL
        go      LETTER, ARGUMENTS
        LACL    *
        SUB     #2
        SACL    *+
        SAR     AR3,*+
        SAR     AR4,*-
        MAR     *-,AR1
        POPD    *+
        SAR     AR5,*+
        SAR     AR5,*+
        CALL    ___c2xx_format_fixed
        SBRK    #2
        LAR     AR5,*-
        PSHD    *,AR5
        MAR     *+
        LAR     AR3,*+
        LAR     AR4,*
        go      ROOM, WIDTH
        RET

; P$$START and P$$PUT for C. format.h declares these.
        routine ___c2xx_format_start
        SETC    TC
        B       for_c
        entry   ___c2xx_format_put
        CLRC    TC
for_c:  arguments 2
        LACL    *+
        LAR     AR5,*
        MAR     *+
        LAR     AR3,*+
        LAR     AR4,*
        go      ROOM, WIDTH
        MAR     *,AR1
        POPD    *+,AR4
        BCND    start,TC
        CALL    P$$PUT
to_c:   go      WIDTH, ROOM
        SAR     AR4,*-
        SAR     AR3,*,AR1
        MAR     *-
        PSHD    *
        RET
start:  CALL    P$$START,*,AR5
        B       to_c
