; long __iq_div(long a, long b, int 30 - bits): a * 2^bits / b, rounded and saturated.
;
; Both magnitudes are normalized, that of a is multiplied by the reciprocal of the other, and the
; product is shifted back. AR2 counts how far.

        .include "routine.inc"
        .include "fixed/reciprocal.inc"

normalize .macro step
again?: RPT     #9
        NORM    step
        .loopbound 4
        BCND    again?,NTC
        .endm

        routine ___iq_div
        CLRC    SXM
        arguments 5
        LAR     AR2,*+
        LACL    *+
        ADD     *,16
        PSHD    *-,AR2
        ABS
        BCND    unusual_divisor,LEQ
        normalize *-
divisor: MAR    *,AR5
        reciprocal
        ADRK    #2
        POP
        XOR     *
        PUSH                            ; the sign
        LACC    *-,16
        ADDS    *,AR2
        ABS
        BCND    unusual_dividend,LEQ
        normalize *+
dividend:
        MAR     *,AR5
        SACL    *+,1
        SACH    *,1
        LT      *
        SBRK    #3
        MPYU    *
        SPH     *+
        MPYU    *
        LTP     *+
        MPYU    *
        SPH     *
        ADDS    *
        SBRK    #2
        ADDS    *,AR1
        ADD     #1                      ; for the bits that were cut off
        SAR     AR2,*
        BIT     *,0
        BCND    no_shift,TC
        .loopbound 62
        RPT     *
        SFR
        SPLK    #0,*
        ADDC    *
signed: POPD    *
        BIT     *,0
        RETC    NTC
        NEG
        RET

no_shift:
        BCND    saturate,LT
        MAR     *,AR2
        MAR     *+
        BANZ    saturate,*,AR1
        B       signed
saturate:
        POPD    *
        BIT     *,0
        LACC    #8000h,15
        SFL
        RETC    TC
        SUB     #1
        RET

unusual_divisor:
        BCND    by_zero,EQ
        SFR
        B       divisor,*+
by_zero: MAR    *,AR5
        ADRK    #3
        POP
        PSHD    *,AR1
        B       saturate
unusual_dividend:
        BCND    zero,EQ
        SFR
        B       dividend,*-
zero:   MAR     *,AR1
        B       signed
