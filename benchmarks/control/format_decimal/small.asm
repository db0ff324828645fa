        .include "../reference.inc"
        kernel
        MAR     *-
        LAR     AR2,*-
        SETC    SXM
        LACC    *+
        SPLK    #10,*+,AR2
        SPLK    #32,*
        BCND    plus,GEQ
        SPLK    #45,*
plus:   ABS
        ADRK    #6
        SACH    *-,0,AR1
        LAR     AR3,#4
loop:   MAR     *-
        RPT     #15
        SUBC    *
        MAR     *+
        SACL    *,0,AR2
        ADD     #96,15
        SACH    *-,0,AR1
        LACL    *,AR3
        BANZ    loop,*-,AR1
        RET
