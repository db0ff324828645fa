        .include "../reference.inc"
        shared  _bins,16
        word    at,1
        word    half,1
        word    range,1
        word    base,1

count   .macro
        LACL    *
        ADD     #1
        SACL    *,0,AR4
        BANZ    loop,*-,AR2
        MAR     *,AR1
        RET
        .endm

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR4,*+
        MAR     *+,AR4
        LDP     #at
        SETC    SXM
        SPLK    #16,half
        SPLK    #32,range
        SPLK    #_bins,base
        BANZ    loop,*-,AR2
        MAR     *,AR1
        RET
loop:   LACC    *+,8,AR3
        SUB     half,15
        ADD     range,15
        BCND    beyond,NC
        ADD     base,16
        SACH    at
        LAR     AR3,at
        count
beyond: BCND    below,LT
        LAR     AR3,#_bins+15
        count
below:  LAR     AR3,#_bins
        count
