        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        LT      *-
        MPY     *+,AR2
        LACL    *+
        ADD     *-,16
        SETC    OVM
        APAC
        CLRC    OVM
        SACL    *+
        SACH    *
        SETC    SXM
        LACC    *,0,AR1
        ADRK    #2
        RET
