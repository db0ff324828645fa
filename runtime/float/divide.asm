; F$$DIVA: a / b, by long division of the significands A and B in two digits of 13 bits.
;
; SUBC can only divide by 15 bits, so write B = 512 d - c, with c from 1 to 512. If 16 R = q d + r,
; then 8192 R = q B + (512 r + q c): q is the next digit and the bracket the next remainder. Since d
; errs upward, q can be too small, but by less than 2; the remainder stays below 2 B, the next digit
; makes up for it, and only the last needs correcting. Remainders are kept multiplied by 64.

        .include "float/frame.inc"
        .ref    F$$PACK, F$$UNUSUAL, L$$BY8000H

; With R in ACC, 64 c in T, and AR2 current at d: pushes q, and leaves the next R in ACC. TC says
; that d is 8000h.
digit   .macro  by_8000h, divided
        BCND    by_8000h,TC
        RPT     #13
        SUBC    *
        MAR     *,AR1
divided SACL    *
        MPYU    *
        SUBS    *+,AR2
        SFR
        APAC
        .endm

        routine F$$DIVA
        unpack_operands
        BCND    unusual_divisor,LEQ
divide: NEG
        MAR     *-
        ADDS    *
        ADD     #BIAS-1
        SACL    *+,AR2
        LACC    *-,16
        ADDS    *+
        OR      #1FFh
        ADD     #1
        SACH    *,7                     ; d replaces the high word of B
        BIT     *-,0
        SUBS    *
        SACL    *,6                     ; and 64 c the low
        LT      *
        ADRK    #3
        LACL    *
        SACL    *,6
        LACC    *-,16
        ADD     *-,6
        digit   shift_first, first
        digit   shift_second, second
        MAR     *-
        ADDS    *+
        SUB     *,15,AR1                ; R - B. R is not 0, so the quotient is exactly 1 more than
        BCND    exact,EQ                ; the digits say, or a little above or below that.
        LACL    #0
        ROL
        SFL
        SUB     #1
exact:  ADD     #1<<5
        MAR     *-
        ADD     *-,5
        LT      *
        MPY     #1<<(13+5-16)
        SPL     *
        ADD     *-,16
        pack_product

shift_first:
        CALL    L$$BY8000H,*,AR1
        B       first
shift_second:
        CALL    L$$BY8000H,*,AR1
        B       second

; Over zero, a's significand gets a huge exponent: an infinity, or a NaN if a is zero or a NaN. Over
; an infinity or a NaN the significand is 0, and the exponent tiny if a is finite and b infinite.
unusual_divisor:
        CALL    F$$UNUSUAL
        BCND    divide,NC
        MAR     *-
        LACL    *,AR2
        ADD     #600h
        SUB     *+,4                    ; 800h if b is infinite, else 0
        MAR     *+,AR1
        SACL    *,AR2
        LACC    *,16,AR1
        LAR     AR2,*
        BCND    F$$PACK,NTC
        LACL    #0
        B       F$$PACK
