; In the table, 2 marks an error.
        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-,AR2
        LT      *,AR1
        LACC    *+,12,AR2
        AND     #3,16
        SACH    *
        MPY     #4
        PAC
        ADDS    *+,AR1
        ADD     #table
        TBLR    *
        SETC    SXM
        BIT     *,15
        LACC    *+,0,AR2
        BCND    rest,NTC
        ADDS    *+
        ADD     *-,16
        SACL    *+
        SACH    *,0,AR1
        RET
rest:   ADRK    #2
        SFR
        ADDS    *
        SACL    *,0,AR1
        RET

        .sect   ".text:table"
table:  .word   0,1,-1,2, -1,0,2,1, 1,2,0,-1, 2,-1,1,0
