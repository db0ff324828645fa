        .include "../reference.inc"
        word    byte,1
        word    next,1                  ; DMOV moves it to the head
        shared  _ring,35
        .def    _uart
_uart:  .usect  "device",2,1

        kernel
        MAR     *,AR1
        MAR     *+
        SST     #1,*+
        SST     #0,*+
        SACH    *+
        SACL    *+
        SAR     AR2,*,AR2
        LDP     #_uart
        BIT     _uart,8
        LACL    #255
        AND     _uart+1
        LDP     #_ring
        BCND    error,TC
        SACL    byte
        LACL    _ring
        ADD     #_ring+3
        SACL    next
        LAR     AR2,next
        SUB     #_ring+2
        AND     #31
        SACL    next
        XOR     _ring+1
        BCND    full,EQ
        LACL    byte
        SACL    *,0,AR1
        DMOV    next
leave:  LAR     AR2,*-
        LACL    *-
        ADD     *-,16
        LST     #0,*-
        LST     #1,*-
        CLRC    INTM
        RET
error:  LACL    _ring+2
        ADD     #1
        SACL    _ring+2
full:   B       leave,*,AR1
