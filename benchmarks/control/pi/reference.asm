        .include "../reference.inc"
        kernel
        MAR     *-
        LAR     AR2,*-
        LACL    *-
        SUBS    *+
        SACL    *
        LT      *+,AR2
        MPY     *+
        PAC
        MPY     *+
        APAC
        ADDS    *+
        ADD     *+,16,AR1
        SACH    *,1,AR2
        SETC    SXM
        SFR
        SUB     *,14
        BCND    high,GT
back:   ADD     *+,14
        SUB     *,14
        BCND    limit,LT
        SBRK    #3
        PAC
        ADDS    *+
        ADD     *-,16
        SACL    *+
        SACH    *,0,AR1
        LACC    *+
        RET
high:   SUB     #1,14
        BCND    equal,LT
limit:  LACC    *,0,AR1
        MAR     *+
        RET
equal:  ADD     #1,14
        B       back
