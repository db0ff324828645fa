        .include "../reference.inc"

N       .set    64

        kernel
        MAR     *-
        LAR     AR2,*+,AR2
        LACL    #0
        MPY     #0
        RPT     #N-1
        SQRA    *+
        MPYA    *,AR1                   ; adds the last square
        RET
