        .include "../reference.inc"
        word    t,1

        kernel
        MAR     *-
        CLRC    SXM
        LACC    *+,15
        RETC    EQ
        LAR     AR2,#14
        MAR     *,AR2
        RPT     #14
        NORM    *-
        LDP     #t
        SACH    t,1
        LACC    t,9
        SACH    t
        MAR     *,AR1
        SAR     AR2,*
        LACC    *,8
        ADDS    t
        SACL    t
        LACL    t
        RET
