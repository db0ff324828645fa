; The quotient has 15 bits.
        .include "../reference.inc"
        word    last,1
        word    speed,1
        word    period,1

        kernel
        LDP     #last
        MAR     *-
        LACL    *
        SUBS    last
        SACL    period
        LACL    period
        SUB     #50
        BCND    glitch,LT
        SUB     #29950
        .if     FAST
        LACL    *+
        SACL    last
        BCND    stall,C
        .else
        LACL    *
        SACL    last
        LACL    #0
        BCND    store,C
        .endif
        LACC    #18750,7
        RPT     #14
        SUBC    period
        ADDS    speed
        AND     #0FFFFh
        SFR
store:  SACL    speed
        .if     FAST
        RET
stall:  LACL    #0
        SACL    speed
        RET
        .endif
glitch: MAR     *+
        LACL    speed
        RET
