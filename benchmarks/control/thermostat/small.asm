        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-,AR2
        ADRK    #3
        LACL    *
        SUB     #1
        BCND    store,GEQ
        MAR     *+
        BIT     *,15
        SBRK    #4
        SETC    SXM
        LACC    *+,0,AR1
        SUB     *,0,AR2
        BCND    on,TC
        NEG
on:     ADD     *
        ADRK    #3
        BCND    done,GEQ
        LACL    #1
        XOR     *
        SACL    *-
        MAR     *-
        LACL    *+
store:  SACL    *+
done:   LACL    *,AR1
        ADRK    #2
        RET
