        .include "../reference.inc"
        shared  _drive,3

        kernel
        LDP     #_drive
        MAR     *-
        BIT     *,15
        BCND    trip,TC
        LACL    _drive
        SUB     #1
        BCND    early,LEQ
        SUB     #2
        BCND    fault,GEQ
        BIT     *+,13
        RETC    NTC
stop:   LACL    #0
both:   SACL    _drive
enter:  SACL    _drive+2
        SACH    _drive+1
        RET
fault:  BIT     *+,12
        BCND    stop,EQ,TC
        RET
early:  BCND    charge,EQ
        BIT     *+,14
        RETC    NTC
        LACL    #1
        .if     FAST
        SACL    _drive
        SACL    _drive+2
        SACH    _drive+1
        RET
        .else
        B       both
        .endif
charge: BIT     *+,13
        BCND    stop,TC
        LACL    _drive+1
        ADD     #1
        SACL    _drive+1
        SUB     #5
        RETC    NEQ
        SPLK    #2,_drive
        .if     FAST
        SACL    _drive+1
        SPLK    #3,_drive+2
        RET
        .else
        LACL    #3
        B       enter
        .endif
trip:   MAR     *+
        LACL    #3
        SACL    _drive
        SACH    _drive+2
        SACH    _drive+1
        RET
