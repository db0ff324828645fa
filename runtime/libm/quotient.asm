; Pops a long, and divides it by ACC, which is above 2^30. Both are unsigned. AR2 has the exponent that
; a quotient of 1 would have, and AR1 is current.

        .include "libm/quick.inc"
        .include "fixed/reciprocal.inc"
        .ref    M$$TIMES

        routine M$$QUOTIENT
        SAR     AR1,*
        LAR     AR5,*
        ADRK    #2
        MAR     *,AR2
        SFR
        NORM    *+
        NOP                             ; NORM updates AR2 late
        NOP
        MAR     *,AR5
        reciprocal
        SBRK    #2
        LACC    *-,16
        ADDS    *,AR2
        SFR
        BCND    normalize,NEQ
        LACL    #1                      ; the callers then add something much larger
normalize:
        RPT     #5
        NORM    *-
        .loopbound 6
        BCND    normalize,NTC
        MAR     *,AR5
        SFL
        ADRK    #3
        CALL    M$$TIMES,*,AR1
        ADD     #2
        SFR
        SBRK    #4
        RET
