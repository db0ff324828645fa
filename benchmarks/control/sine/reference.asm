        .include "../reference.inc"
        .ref    _table

        kernel
        MAR     *-
        CLRC    SXM
        LACC    *,5
        ADD     #_table,15
        SACH    *,1
        LAR     AR2,*
        AND     #7FFFh
        SACL    *
        LT      *+,AR2
        SETC    SXM
        LACC    *,15
        MPY     *+
        MPYS    *,AR1
        APAC
        SACH    *,1
        LACC    *
        RET
