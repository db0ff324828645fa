        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*
        LACL    *,AR2
        ADRK    #2
        ADDS    *,AR1
        ADD     #3
        SACL    *
        LAR     AR3,*-,AR2
        LACL    *
        ADD     #1
        AND     #15
        SACL    *-,0,AR1
        SETC    SXM
        LACC    *+,0,AR3
        LT      *
        SACL    *,0,AR2
        MPY     #1
        SPAC
        ADD     *-,16
        ADDS    *
        SACL    *+
        SACH    *,0,AR1
        .if     FAST
        SFR
        SFR
        SFR
        .else
        RPT     #3
        .endif
        SFR
        SACL    *
        LACC    *+
        RET
