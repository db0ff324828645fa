        .include "../reference.inc"

N       .set    16

        shared  _a,2*N
        shared  _b,2*N
        shared  _c,2*N
        shared  _d,2*N

        kernel
        .if     FAST
        LDP     #_a
        LT      _a+RE
        .eval   0,i
        .loop   N
        MPY     _b+i+RE
        LACL    _c+i+RE
        LTA     _a+i+IM
        MPY     _b+i+IM
        MPYS    _b+i+RE
        SACL    _d+i+RE
        LACL    _c+i+IM
        LTA     _a+i+RE
        MPY     _b+i+IM
        LTA     _a+i+2+RE
        SACL    _d+i+IM
        .eval   i+2,i
        .endloop
        .else
        LAR     AR2,#_a
        LAR     AR3,#_b
        LAR     AR4,#_c
        LAR     AR5,#_d
        LAR     AR6,#N-1
next    MAR     *,AR2
        LT      *+,AR3
        MPY     *+,AR4
        LACL    *+,AR2
        LTA     *-,AR3
        MPY     *-
        MPYS    *+,AR5
        SACL    *+,AR4
        LACL    *+,AR2
        LTA     *+
        MAR     *+,AR3
        MPY     *+,AR5
        APAC
        SACL    *+,AR6
        BANZ    next,*-,AR1
        .endif
        RET
