; Compares the distance with 16 times the speed.
        .include "../reference.inc"
        shared  _axis,5

        kernel
        LDP     #_axis
        SETC    SXM
        LACL    _axis+2
        ADD     _axis+3,16
        SUBS    _axis
        SUB     _axis+1,16
        SACH    *
        ABS
        SUB     #3200
        BCND    near,NC
        LACL    #0
near:   ADD     #3200
        BIT     *,0
        BCND    compare,NTC
        NEG
compare: SUB     _axis+4,4
        BCND    faster,GEQ
        LACC    _axis+4
        SUB     #1
        B       store
faster: SUB     #16
        LACC    _axis+4
        BCND    store,NC
        ADD     #1
store:  SACL    _axis+4
        ADDS    _axis
        ADD     _axis+1,16
        SACL    _axis
        SACH    _axis+1
        RET
