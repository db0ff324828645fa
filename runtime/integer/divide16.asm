; Division of ints: a in the low half of ACC, b on the stack. Sixteen SUBC steps leave the remainder
; in the high half of ACC and the quotient in the low. SXM is 0 and ACC is not negative at each
; step, the only case in which SUBC is known to be right. A zero divisor gives TI's results.

        .include "routine.inc"

; With a in T: ACC = |a| % b : |a| / b.
divide_magnitude .macro
        MPY     #1
        PAC
        ABS
        RPT     #15
        SUBC    *
        .endm

        routine I$$UDIV
        CLRC    SXM
        AND     #0FFFFh
        MAR     *-
        RPT     #15
        SUBC    *
        AND     #0FFFFh
        RET

        routine I$$UMOD
        CLRC    SXM
        PUSH
        MAR     *-
        LACL    *
        BCND    no_remainder,EQ
        POP
        RPT     #15
        SUBC    *
        SACH    *
        LACL    *
        RET
no_remainder:
        POPD    *
        RET

        routine I$$DIV
        CLRC    SXM
        SACL    *
        LT      *-
        XOR     *+
        SACL    *
        BIT     *-,0                    ; TC: the signs differ
        LACC    *,16
        BCND    no_quotient,EQ
        ABS
        SACH    *
        divide_magnitude
        AND     #0FFFFh
        RETC    NTC
        NEG
        RET
no_quotient:
        LACC    #7FFFh
        RET

        routine I$$MOD
        CLRC    SXM
        SACL    *
        BIT     *,0                     ; TC: a is negative
        LT      *-
        LACC    *,16
        RETC    EQ
        ABS
        SACH    *
        divide_magnitude
        SACH    *
        LACL    *
        RETC    NTC
        NEG
        RET
