; Jumps into 16 cases of eight words each.
        .include "../reference.inc"
        shared  _action,1
        shared  _sector,1
        shared  _faults,1

case    .macro  switches,number
        SPLK    #switches,_action
        .if     switches
        SPLK    #number,_sector
        RET
        .word   0,0,0
        .else
        LACL    _faults
        ADD     #1
        SACL    _faults
        RET
        .word   0,0
        .endif
        .endm

        kernel
        LDP     #_action
        MAR     *-
        LACC    *-,3
        AND     #56
        ADD     *+,6
        MAR     *+
        ADD     #cases
        BACC
cases:  case    0
        case    0C2h,0
        case    0C20h,2
        case    0C02h,1
        case    20Ch,4
        case    2C0h,5
        case    2Ch,3
        case    0
        case    0
        case    2Ch,3
        case    2C0h,5
        case    20Ch,4
        case    0C02h,1
        case    0C20h,2
        case    0C2h,0
        case    0
