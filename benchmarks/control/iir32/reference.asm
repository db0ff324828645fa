; The low half is biased by 8000h to suit MPY. Its product is negated, to fit a word.
        .include "../reference.inc"
        kernel
        MAR     *-
        LAR     AR2,*-
        LACC    *+,16,AR2
        SUBS    *+
        SUB     *+,16
        XOR     #8000h
        LT      *,AR1
        SACH    *+
        SACL    *
        MPY     *-
        LACC    #3FFFh
        MPYS    *
        SACH    *,1
        SETC    SXM
        PAC
        APAC
        SUB     *+,0,AR2
        ADD     *-
        ADD     *-,16
        ADDS    *
        SACL    *+
        SACH    *,0,AR1
        ADD     #1,15
        SACH    *
        LACC    *
        RET
