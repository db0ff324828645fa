        .include "../reference.inc"

        shared  _h,9
        shared  _x,3
        shared  _y,3

        kernel
        LDP     #_x
        .if     FAST
        LT      _x
        MPY     _h
        LTP     _x+1
        MPY     _h+1
        LTA     _x+2
        MPY     _h+2
        MPYA    _h+5                    ; the middle row runs backward, so T serves twice
        SACH    _y,1
        LTP     _x+1
        MPY     _h+4
        LTA     _x
        MPY     _h+3
        MPYA    _h+6
        SACH    _y+1,1
        LTP     _x+1
        MPY     _h+7
        LTA     _x+2
        MPY     _h+8
        APAC
        SACH    _y+2,1
        .else
        LAR     AR2,#_h
        LAR     AR3,#_y
        LAR     AR4,#2
        MAR     *,AR2
row     LT      _x
        MPY     *+
        LTP     _x+1
        MPY     *+
        LTA     _x+2
        MPY     *+,AR3
        APAC
        SACH    *+,1,AR4
        BANZ    row,*-,AR2
        MAR     *,AR1
        .endif
        RET
