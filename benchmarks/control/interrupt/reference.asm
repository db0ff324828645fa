        .include "../reference.inc"
        kernel
        .def    _isr,_adc
        .bss    _isr,20,1
_adc:   .usect  "device",2,1
        MAR     *,AR1
        MAR     *+
        SST     #1,*+
        SST     #0,*+
        SACH    *+
        SACL    *+
        SAR     AR2,*+
        LDP     #_isr
        CLRC    OVM
        LACL    _isr
        ADD     _isr+1,16
        ADD     #1
        SACL    _isr
        SACH    _isr+1
        LACL    _isr+2
        BCND    zero,EQ
        LACL    _isr+2
        SUB     #1
        SACL    _isr+2
zero:   LACL    _isr+3
        ADD     #_isr+4
        SACL    *
        LAR     AR2,*-,AR2
        SUB     #_isr+3
        AND     #15
        SACL    _isr+3
        LDP     #_adc
        CLRC    SXM
        LACC    _adc,10
        SACH    *,0,AR1
        SPLK    #80h,_adc+1
        LAR     AR2,*-
        LACL    *-
        ADD     *-,16
        LST     #0,*-
        LST     #1,*-
        CLRC    INTM
        RET
