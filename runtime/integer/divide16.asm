; Division of ints: a in the low half of ACC, b on the stack. Sixteen SUBC steps leave the remainder
; in the high half of ACC and the quotient in the low. A divisor of 8000h or more, which SUBC does
; not take, goes into a at most once. A zero divisor gives TI's results.

        .include "routine.inc"

; With a in T: ACC = |a|.
magnitude .macro
        MPY     #1
        PAC
        ABS
        .endm

; With a in T: ACC = |a| % b : |a| / b.
divide_magnitude .macro
        magnitude
        RPT     #15
        SUBC    *
        .endm

        routine I$$UDIV
        AND     #0FFFFh
        MAR     *-
        BIT     *,0
        BCND    once_or_never,TC
        RPT     #15
        SUBC    *
        AND     #0FFFFh
        RET
once_or_never:
        SUBS    *
        LACL    #0
        ROL
        RET

        routine I$$UMOD
        PUSH
        MAR     *-
        LACC    *,16
        BCND    large_or_zero,LEQ
        POP
        RPT     #15
        SUBC    *
        SACH    *
        LACL    *
        RET
large_or_zero:
        BCND    no_remainder,EQ
        POP
        SUBS    *
        RETC    GEQ
        ADDS    *
        RET
no_remainder:
        POPD    *
        RET

        routine I$$DIV
        SACL    *
        LT      *-
        XOR     *+
        SACL    *
        BIT     *-,0                    ; TC: the signs differ
        LACC    *,16
        ABS
        BCND    least_or_zero,LEQ
        SACH    *
        divide_magnitude
        AND     #0FFFFh
        RETC    NTC
        NEG
        RET
least_or_zero:
        BCND    no_quotient,EQ
        magnitude
        SACH    *,1
        LACL    *
        RET
no_quotient:
        LACC    #7FFFh
        RET

        routine I$$MOD
        SACL    *
        BIT     *,0                     ; TC: a is negative
        LT      *-
        LACC    *,16
        ABS
        BCND    by_least_or_zero,LEQ
        SACH    *
        divide_magnitude
        SACH    *
        LACL    *
signed: RETC    NTC
        NEG
        RET
by_least_or_zero:
        RETC    EQ
        magnitude
        AND     #7FFFh
        B       signed
