; AR2 ends at the argument that is returned.
        .include "../reference.inc"

        kernel
        SAR     AR1,*
        LAR     AR2,*,AR2
        MAR     *-
        SETC    SXM
        LACC    *-
        SUB     *
        BCND    falls,GT
        LACC    *-
        SUB     *+
        BCND    take,LEQ
        SUB     *+
        ADD     *
        .if     FAST
        BCND    take,GEQ
        SBRK    #2
        LACC    *,0,AR1
        RET
        .else
        NEG
        B       outer
        .endif
falls:  LACC    *-
        SUB     *+
        BCND    take,GEQ
        SUB     *+
        ADD     *
outer:  BCND    take,LEQ
        SBRK    #2
take:   LACC    *,0,AR1
        RET
