        .include "../reference.inc"

N       .set    16

        shared  _a,N
        shared  _b,N
        shared  _c,N
        shared  _d,N

        kernel
        .if     FAST
        LDP     #_a
        LT      _a
        .eval   0,i
        .loop   N
        MPY     _b+i
        LACL    _c+i
        LTA     _a+i+1
        SACL    _d+i
        .eval   i+1,i
        .endloop
        .else
        SAR     AR0,*,AR2
        LAR     AR0,#N                  ; from one array to the next
        LAR     AR2,#_d-1
        LAR     AR3,#N-1
next    SBRK    #3*N-1
        LT      *0+
        MPY     *0+
        PAC
        ADD     *0+
        SACL    *,AR3
        BANZ    next,*-,AR2
        MAR     *,AR1
        LAR     AR0,*
        .endif
        RET
