        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*+
        MAR     *+,AR3
        LAR     AR4,*+
        LAR     AR5,*-,AR5
        SAR     AR4,*,AR4
        MAR     *+
        SAR     AR5,*,AR2
        LAR     AR4,*,AR3
        SAR     AR4,*+
        SAR     AR2,*-,AR4
        MAR     *+
        SAR     AR3,*,AR2
        SAR     AR3,*,AR1
        RET
