; Square roots. Two steps of Newton's method from a straight line give the whole part of a 15-bit
; root, and dividing the remainder by it gives 15 bits more.

        .include "libm/wide.inc"
        .ref    W$$LOAD, W$$STORE, ___c2xx_domain_error

BIAS    .set    127

; The line is within 4% of the root, and below 8000h, as SUBC needs.
SLOPE   .set    5200h
OFFSET  .set    2E00h

load_radicand .macro
        MAR     *,AR4
        LACL    *+
        ADD     *-,16,AR1
        .endm

; ACC = twice the next estimate.
newton  .macro
        load_radicand
        RPT     #15
        SUBC    *
        AND     #0FFFFh
        ADDS    *
        .endm

; Writes w, with AR2 current, as n * 2^(2 e - 32). Leaves sqrt(n) * 2^15 in ACC, off by at most 4, e
; in AR3, and the low word of n in AR5.
        .sect   ".text:W$$ROOT"
        .clink
root:   SETC    SXM
        BIT     *,15
        LACC    *-,15,AR1
        ADD     #4000h,1
        SACH    *
        LAR     AR3,*,AR2
        LACC    *-,16
        ADDS    *+
        MAR     *+,AR1
        CLRC    SXM
        BCND    even,NTC
        SFR
even:   SACL    *
        LAR     AR5,*
        SACH    *
        LT      *
        SAR     AR1,*
        LAR     AR4,*
        SFR
        SFR
        SACL    *+                      ; the radicand is n / 4
        SACH    *+
        SPLK    #SLOPE,*
        MPYU    *
        SPH     *
        LACL    *
        ADD     #OFFSET
        SACL    *
        newton
        SUB     #1                      ; keeps the next divisor below 8000h
        SFR
        SACL    *
        newton
        SFR
        SACL    *
        .loopbound 2
square: SQRA    *
        load_radicand
        SPAC
        BCND    fraction,GEQ
        LACL    *                       ; Newton's method can end 1 too high
        SUB     #1
        SACL    *
        B       square
fraction:
        MAR     *,AR4
        SACL    *
        LACC    *,14,AR1
        RPT     #15
        SUBC    *
        AND     #0FFFFh
        SFL
        ADD     *-,16
        MAR     *-
        RET

        routine ___c2xx_wide_root
        first_wide
        MAR     *,AR4
        MAR     *+
        LACL    *,AR1
        RETC    EQ
        CALL    root,*,AR2
        MAR     *,AR3
        B       W$$STORE,*+

; Correctly rounded: with q the root cut to 24 bits, the answer is q + 1 if q (q + 1) is less than
; n * 2^16, and else q. The two are so close that their low 32 bits tell.
        routine _sqrt
        entry   _sqrtf
        entry   _sqrtl
        CLRC    SXM
        arguments 1
        LACC    *-,16
        ADDS    *+,AR1
        BCND    not_positive,LEQ
        SUB     #0FF00h,15
        BCND    unchanged,GEQ
        ADRK    #EXPONENT               ; a wide number on the stack
        SAR     AR1,*
        LAR     AR2,*+
        MAR     *+
        CALL    W$$LOAD,*,AR5
        MAR     *,AR2
        ADRK    #EXPONENT
        CALL    root
        RPT     #6
        SFR
        MAR     *,AR2
        SACH    *-
        SACL    *
        LT      *
        MPYU    *+
        APAC
        MPYU    *-,AR1
        SPL     *
        ADD     *,16
        ADD     *,16
        SAR     AR5,*
        SUB     *,16,AR3
        SFL                             ; C: round up
        ADRK    #BIAS-2                 ; q's leading bit adds 1
        MAR     *,AR1
        SAR     AR3,*
        LT      *
        MPY     #80h
        SPL     *
        LACC    *,16,AR2
        ADDC    *+
        ADD     *,16,AR1
        SBRK    #4
        RET

not_positive:
        SFL
        BCND    unchanged,EQ
        SFR
        SUB     #0FF00h,15
        BCND    ___c2xx_domain_error,LEQ
unchanged:                              ; zeros, infinity and NaNs
        MAR     *,AR5
        LACC    *-,16
        ADDS    *,AR1
        RET
