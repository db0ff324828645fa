        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR4,*-
        LAR     AR3,*+
        MAR     *+,AR3
        SETC    SXM
        MAR     *+,AR1
next:   SAR     AR4,*
        LAR     AR2,*,AR2
        LACL    *
        LAR     AR4,*,AR3
        BCND    done,EQ
        LACC    *,0,AR4
        MAR     *+
        SUB     *-,0,AR1
        BCND    next,GEQ
        MAR     *,AR3
done:   MAR     *-,AR2
        LACL    *,AR3
        SACL    *,0,AR2
        SAR     AR3,*,AR1
        RET
