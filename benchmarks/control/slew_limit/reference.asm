; ACC is what must be added to the target.
        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-,AR2
        SETC    SXM
        LACC    *+,0,AR1
        SUB     *,0,AR2
        ADDS    *
        BCND    limit,LT
        SUBS    *+
        SUBS    *-
        BCND    limit,GT
        LACL    #0
limit:  MAR     *-,AR1
        ADD     *+,0,AR2
        SACL    *,0,AR1
        MAR     *+
        RET
