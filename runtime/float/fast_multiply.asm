; F$$MULF: the result of F$$MULA, sooner for everyday operands.
;
; If both lie between 2^-31 and 2^33, the product is a normal number. So its sign and exponent are
; one sum, which needs no checking. Other operands go to F$$MULA, unless the product is a plain zero.

        .include "float/frame.inc"
        .ref    F$$MULA, F$$LEAVE

LOWEST_EXPONENT .set BIAS-31
RANGE_BITS .set 6000h                   ; of a high word: zero in 64 exponents

; With a float's high word in ACC: pushes the top 8 bits of its significand, and selects `next`.
push_top_bits .macro next, otherwise
        SUB     #LOWEST_EXPONENT<<7
        AND     #RANGE_BITS|7Fh
        ADD     #80h
        SACL    *+,next
        SUB     #0FFh
        BCND    otherwise,GT
        .endm

        routine F$$MULF
        open_frame 0
        LT      *+
        AND     #0FF80h,16
        ADD     *,16,AR1
        AND     #0FF80h,16
        SUB     #BIAS<<8,15
        SACH    *+,AR2                  ; word 5 has the exponent too
        LACL    *+,AR1
        push_top_bits AR2, unusual_b
        MPYU    *+                      ; b low * a low
        LACL    *-,AR1
        push_top_bits AR1, unusual_a
        SPH     *
        LACL    *-
        MPYU    *                       ; b low * a high
        LTA     *-
        MPY     *                       ; a high * b high
        LT      *
        SPL     *
        ADD     *,16,AR2
        MPYU    *,AR1                   ; b high * a low
        APAC
        BCND    round,LT                ; the leading bit raises the exponent
        SFL
        XOR     #8000h,16
round:  ADD     #80h
        SACH    *+
        SACL    *
        AND     #0FFh
        BCND    halfway,EQ
rounded: LACC   *,8
        SACH    *
        LACL    *-
        ADD     *-,8
        ADD     *-,16
        close_frame

halfway:                                ; a tie, if the lowest 16 bits of the product are 0 as well
        MAR     *,AR2
        LT      *
        SBRK    #2
        MPYU    *,AR1
        PAC
        AND     #0FFFFh
        BCND    rounded,NEQ
        LACL    *
        AND     #0FE00h
        SACL    *
        B       rounded

unusual_b:
        MAR     *,AR1
        MAR     *+
unusual_a:
        SBRK    #3
        MAR     *,AR2
        SBRK    #2
        LACL    *+
        ADD     *+,16
        SFL
        BCND    zero,EQ
        LACL    *+
        ADD     *-,16
        SFL
        BCND    general,NEQ
zero:   MAR     *,AR1
        LACC    *,16
        ADD     #BIAS<<8,15             ; the sign of the product, and the other's exponent
        SACH    *
        CMPL
        AND     #7F80h,16
        BCND    general,EQ
        LACC    *-,16
        AND     #8000h,16
        B       F$$LEAVE
general: MAR    *,AR2
        LACL    *+
        ADD     *,16,AR1
        MAR     *-
        LAR     AR2,*
        SBRK    #2
        B       F$$MULA
