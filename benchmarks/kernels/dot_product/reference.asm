        .include "../reference.inc"

N       .set    64

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*,AR2
        .if     FAST
        LT      *+,AR3
        MPY     *+,AR2
        LTP     *+,AR3
        .loop   N-2
        MPY     *+,AR2
        LTA     *+,AR3
        .endloop
        MPY     *,AR1
        APAC
        .else
        LAR     AR4,#N-1
        LACL    #0
next    LT      *+,AR3
        MPY     *+,AR4
        APAC
        BANZ    next,*-,AR2
        MAR     *,AR1
        .endif
        ADRK    #2
        RET
