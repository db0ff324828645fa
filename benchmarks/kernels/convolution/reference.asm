        .include "../reference.inc"

N       .set    16

        shared  _h,N
        shared  _x,N
        shared  _y,1

        kernel
        .if     FAST
        LDP     #_x
        LT      _x
        MPY     _h+N-1
        LTP     _x+1
        MPY     _h+N-2
        .eval   2,i
        .loop   N-2
        LTA     _x+i
        MPY     _h+N-1-i
        .eval   i+1,i
        .endloop
        APAC
        SACH    _y,1
        .else
        LAR     AR2,#_x
        LAR     AR3,#_h+N-1
        LAR     AR4,#N-1
        LACL    #0
        MAR     *,AR2
next    LT      *+,AR3
        MPY     *-,AR4
        APAC
        BANZ    next,*-,AR2
        SACH    *,1,AR1                 ; y follows x
        .endif
        RET
