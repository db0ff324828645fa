        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-,AR2
        ADRK    #3
        LACL    *
        BCND    free,EQ
        SUB     #1
        SACL    *+
        LACL    *,AR1
        ADRK    #2
        RET
free:   MAR     *+
        BIT     *,15
        SBRK    #4
        SETC    SXM
        LACC    *+,0,AR1
        SUB     *+,0,AR2
        BCND    on,TC
        NEG
on:     ADD     *+
        BCND    flip,LT
        ADRK    #2
        LACL    *,AR1
        MAR     *+
        RET
flip:   LACL    *+
        SACL    *+
        LACL    #1
        XOR     *
        SACL    *,0,AR1
        MAR     *+
        RET
