; Compares the distance with 16 times the speed.
        .include "../reference.inc"
        shared  _axis,5

move    .macro
        ADDS    _axis
        ADD     _axis+1,16
        SACL    _axis
        SACH    _axis+1
        RET
        .endm

follow  .macro
        SUB     _axis+4,4
        BCND    slower,LT
        SUB     #16
        LACC    _axis+4
        BCND    same?,NC
        ADD     #1
        SACL    _axis+4
same?:  move
        .endm

        kernel
        LDP     #_axis
        SETC    SXM
        LACL    _axis+2
        ADD     _axis+3,16
        SUBS    _axis
        SUB     _axis+1,16
        BCND    back,LT
        SUB     #3200
        BCND    ahead,LT
        LACL    #0
ahead:  ADD     #3200
        follow
back:   ADD     #3200
        BCND    behind,GEQ
        LACL    #0
behind: SUB     #3200
        follow
slower: LACC    _axis+4
        SUB     #1
        SACL    _axis+4
        move
