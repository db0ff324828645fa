        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*,AR2
        LACL    *+
        MAR     *+
        ADDS    *-,AR1
        SACL    *
        LAR     AR3,*-,AR2
        LACL    #1
        SUBS    *+
        ADDS    *
        BCND    wrap,GEQ
        LACL    *+
        ADD     #1
test:   XOR     *
        BCND    full,EQ
        XOR     *-,AR1
        LAR     AR4,*+,AR3
        SAR     AR4,*,AR2
        SACL    *,0,AR1
        MAR     *+
        LACL    #1
        RET
wrap:   LACL    #0
        B       test,*+
full:   MAR     *+
        LACL    #1
        ADDS    *
        SACL    *,0,AR1
        ADRK    #2
        LACL    #0
        RET
