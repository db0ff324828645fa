; The way into and out of IEEE 754 single precision: rounding to nearest even, overflow, subnormals.
;
; Between the two, a number is a significand and an exponent of 16 bits, and the special values are
; ordinary numbers with extreme exponents, so that arithmetic needs few cases:
;
;   zero       significand 0, exponent far too small
;   infinity   significand 1, exponent far too large
;   NaN        significand 0, exponent far too large; so is the product of the other two

        .include "float/frame.inc"

HUGE_EXPONENT .set 800h
ZERO_EXPONENT .set -200h

; Rounds, returns the float in ACC, and pops the frame. Reached by a branch, with
;   ACC   the significand, led by bit 31; some bit below bit 7 is set if any lower one was
;   AR2   the biased exponent less 1, to which the leading bit will add 1
;   AR1   at word 6 of the frame
        routine F$$PACK
        MAR     *,AR1
        .loopbound 2                    ; once more for a subnormal
store:  SACH    *+
        SACL    *+
        SAR     AR2,*
        LT      *
        LACL    *-
        SUB     #254
        BCND    out_of_range,C
        LACL    *
        AND     #100h                   ; the last bit that stays decides a tie
        ADD     *,8
        ADD     #7FFFh
        SACH    *
        LACL    *-
        ADD     *,8                     ; a carry out of this raises the exponent, as it should
        MPY     #80h
        SPL     *
        ADD     *-,16
sign:   ADD     *-,16
        entry   F$$LEAVE                ; AR1 is current, at word 4
        close_frame

out_of_range:
        MPY     #-1
        PAC
        BCND    overflow,LT
        SUB     #25
        BCND    underflow,GEQ
        LACL    *-
        ADD     *,16,AR2
        MAR     *+
        .loopbound 26
denormalize:
        SFR
        BCND    exact,NC
        OR      #1
exact:  BANZ    denormalize,*+
        B       store,*-,AR1

underflow:
        LACL    #0
        MAR     *-
        B       sign,*-

overflow:
        MAR     *-
        LACL    *
        NEG                             ; C: the significand is 0, so this is a NaN
        LACL    #0FFh
        ROL
        SACL    *,6
        LACC    *-,16
        B       sign

; F$$PACK for any significand but 0. AR2 is current.
        routine F$$NORMALIZE
        BCND    F$$PACK,LT
shift:  RPT     #7
        NORM    *-
        .loopbound 4
        BCND    shift,NTC
        SFL
        B       F$$PACK,*-

; Finishes `unpack` for an exponent field of 0 (ACC is 0) or 255 (ACC is -1). Also sets C unless the
; operand is subnormal, and then TC if it is infinite or a NaN.
        routine F$$UNUSUAL
        SACL    *
        BIT     *,0,AR2
        LACC    *-,16
        ADDS    *
        SUB     #100h,15                ; there is no hidden bit
        BCND    not_finite,TC
        BCND    no_significand,EQ
        .loopbound 23
double: SFL
        SACL    *+
        SACH    *
        BIT     *,8,AR1
        LACL    *
        RETC    TC
        SUB     #1
        SACL    *,AR2
        LACC    *-,16
        ADDS    *
        B       double

not_finite:
        BCND    extreme,EQ
        LACL    #0
no_significand:
        SACL    *+
        SACL    *-
extreme: MAR    *+,AR1
        LACC    #HUGE_EXPONENT
        RETC    TC
        LACC    #ZERO_EXPONENT
        RET
