        .include "../reference.inc"
        shared  _first,1
        shared  _count,1
        shared  _slots,32

        kernel
        LDP     #_first
        LACL    _count
        RETC    EQ
        SUB     #1
        SACL    _count
        MAR     *-
        LAR     AR2,*
        LACC    _first,2
        ADD     #_slots
        SACL    *
        LAR     AR3,*+,AR3
        .if     FAST
        .loop   3
        LACL    *+,AR2
        SACL    *+,0,AR3
        .endloop
        LACL    *,AR2
        SACL    *,0,AR1
        .else
        LAR     AR4,#3
copy:   LACL    *+,AR2
        SACL    *+,0,AR4
        BANZ    copy,*-,AR3
        MAR     *,AR1
        .endif
        LACL    _first
        ADD     #1
        AND     #7
        SACL    _first
        LACL    #1
        RET
