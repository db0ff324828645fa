; An entry has the action above the sector. The index is complemented unless the motor is reversed.
        .include "../reference.inc"
        shared  _action,1
        shared  _sector,1
        shared  _faults,1

        kernel
        LDP     #_action
        MAR     *-
        LACL    *-
        RPT     *+
        CMPL
        AND     #7
        ADD     #steps
        TBLR    *
        CLRC    SXM
        LACC    *+,12
        SACH    _action
        BCND    fault,EQ
        AND     #7,12
        SACH    _sector,4
        RET
fault:  LACL    _faults
        ADD     #1
        SACL    _faults
        RET
steps:  .word   0,2C3h,2C05h,20C4h,0C021h,0C202h,0C20h,0
