; The outer loop compares only first letters.
        .include "../reference.inc"
next    .macro
        LAR     AR3,*+
        MAR     *+,AR3
        BANZ    try,*
        MAR     *,AR1
        ADRK    #2
        LACL    #0
        CMPL
        RET
        .endm

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR4,*,AR2
        next
try:    LACL    *+,AR4
        XOR     *,AR2
        BCND    maybe,EQ
        next
maybe:  MAR     *,AR4
        LACL    *+
        BCND    found,EQ
more:   LACL    *+,AR3
        BCND    last,EQ
        XOR     *+,AR4
        BCND    miss,NEQ
        LACL    *+,AR3
        BCND    last,EQ
        XOR     *+,AR4
        BCND    more,EQ
miss:   MAR     *,AR1
        LAR     AR4,*,AR2
        next
last:   LACL    *
        BCND    miss,NEQ
found:  MAR     *,AR2
        MAR     *-
        SETC    SXM
        LACC    *,0,AR1
        ADRK    #2
        RET
