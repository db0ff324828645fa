        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        SETC    SXM
next:   LAR     AR4,*,AR2
        LACL    *
        LAR     AR3,*+
        BCND    none,EQ
        MAR     *+,AR3
more:   LACL    *,AR4
        XOR     *+,AR1
        BCND    next,NEQ
        MAR     *,AR3
        LACL    *+
        BCND    more,NEQ
        MAR     *,AR2
        MAR     *-
        LACC    *
        CMPL
none:   CMPL
        MAR     *,AR1
        ADRK    #2
        RET
