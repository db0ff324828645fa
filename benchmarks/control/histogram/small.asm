        .include "../reference.inc"
        shared  _bins,16

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR4,*+
        SETC    SXM
        B       test,*+,AR4
loop:   LACC    *+,8,AR1
        SACH    *
        LACC    *
        ADD     #8
        BCND    low,GEQ
        LACL    #0
low:    SUB     #15
        BCND    high,LT
        LACL    #0
high:   ADD     #_bins+15
        SACL    *
        LAR     AR3,*,AR3
        LACL    *
        ADD     #1
        SACL    *,0,AR4
test:   BANZ    loop,*-,AR2
        MAR     *,AR1
        RET
