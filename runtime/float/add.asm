; F$$ADDA and F$$SUBA: a + b and a - b.
;
; The operand of larger magnitude becomes a, and gives the result its sign and exponent. Its
; significand is led by bit 30; that of b is shifted right by the distance d between the exponents,
; and has bit 0 set if that loses anything. Shifting left by 15 - d, which LACT does in one cycle,
; and keeping the high half takes the place of d single shifts.

        .include "float/frame.inc"
        .ref    F$$PACK, F$$NORMALIZE, F$$LEAVE

        routine F$$SUBA
        open_frame 1
        LACL    *
        XOR     #8000h
        SACL    *
        B       order

        routine F$$ADDA
        open_frame 1
order:  compare_signs
        SACL    *
        BIT     *,0                     ; from here on, TC: the magnitudes are subtracted
        LACC    *,16,AR2
        ADD     *-,16
        ADDS    *-
        SUB     *-,16
        SUBS    *                       ; |a| - |b|
        BCND    ordered,GT
        BCND    opposites,EQ,TC
        LT      *+
        MPY     #1
        LPH     *+
        LACL    *+
        ADD     *,16
        SPH     *-
        SPL     *-
        SACH    *-
        SACL    *
ordered: ADRK   #3
        LACL    *,AR1
        AND     #8000h
        SACL    *+,AR2
        LACC    *,9,AR1
        ADD     #2,15
        AND     #0FFh,16
        BCND    add_bits,EQ             ; an infinity or a NaN stays what it is
        SACH    *,AR2                   ; a's exponent plus 1
        SBRK    #2
        LACC    *,9,AR1
        AND     #0FFh,16
        BCND    subnormal,EQ
        SUB     *+,16
        SACH    *
        LT      *-,AR2                  ; T = -d - 1, of which LACT sees 15 - d
        LACC    *-,16
        ADDS    *
        SFL
        OR      #100h,16
split:  SACL    *+,7                    ; b's significand, led by bit 31
        SACH    *-,7
        MPY     #1
        PAC
        ADD     #16
        BCND    distant,LT
align:  LACT    *
        SACH    *+
        AND     #0FFFFh
        NEG                             ; C: nothing was lost
        LACT    *-
        OR      *
        BCND    aligned,C
        OR      #1
aligned: BCND   sum,NTC
        NEG
sum:    ADRK    #2
        ADD     *+,7
        LT      *
        MPY     #200h                   ; leaves the top 7 bits of the fraction
        SPL     *
        ADD     *,14,AR1
        ADD     #8000h,15
        LAR     AR2,*,AR2
        MAR     *-
        BCND    F$$PACK,LT
        SFL
        MAR     *-
        BCND    F$$PACK,LT
        SFL
        B       F$$NORMALIZE,*-

distant:                                ; d is 16 or more: shift by a word first
        ADD     #16
        BCND    negligible,LT
        LACL    *+
        BCND    word_shifted,EQ
        LACL    #1
word_shifted:
        OR      *
        SACH    *-
        SACL    *
        B       align

subnormal:                              ; b is twice its fraction, at exponent 0
        SUB     *+,16
        SACH    *
        LT      *-,AR2
        ADD     #2,15
        NEG                             ; C: so is a
        LACC    *-,16
        OR      *
        BCND    both_subnormal,C
        SFL
        SFL
        B       split

both_subnormal:                         ; then the bit patterns add like integers
        SFL
        SFR
        BCND    signed_bits,NTC
        NEG
        B       signed_bits
negligible:
        LACL    #0
signed_bits:
        ADRK    #3
add_bits:
        MAR     *,AR2
        ADD     *-,16
        ADDS    *,AR1
        MAR     *-
        B       F$$LEAVE,*-

opposites:                              ; x - x is +0, or a NaN if x is not finite
        MAR     *+
        LACL    *,AR1
        CMPL
        AND     #7F80h
        NEG
        LACL    #0
        BCND    cancelled,NC
        LACC    #7FC0h<<1,15
cancelled:
        B       F$$LEAVE,*-
