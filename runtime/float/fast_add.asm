; F$$ADDF and F$$SUBF: the results of F$$ADDA and F$$SUBA, sooner for everyday operands.
;
; If a lies between 2^-63 and 2^65, and the exponents are less than 16 apart, then no operand or
; result can be subnormal, infinite or a NaN, and nothing needs checking on the way. Other operands
; go to F$$ADDA, unless one of them is too small to count.
;
; The operand with the larger exponent, x, stays on the stack until the other, y, has been shifted
; right by the distance d between them. Everything is thus used in the order of the stack, and no
; address register has to be saved. Significands are led by bit 30.

        .include "routine.inc"
        .ref    F$$ADDA

NEGLIGIBLE .set 26                      ; from this distance on, y cannot change x

; Pushes the significand of the float in ACC, shifted left, high word first. AR1 stays at the low.
push_significand .macro shift
        OR      #0FF80h,16
        ADD     #200h,15
        SACH    *+,shift
        SACL    *,shift
        .endm

; With x's sign and exponent in the high half of P: saves AR2, and makes it current with those.
exponent_to_ar2 .macro
        SAR     AR2,*+
        SPH     *
        LAR     AR2,*,AR2
        .endm

        routine F$$SUBF
        CLRC    SXM
        acc_to_p *-
        LACL    *
        XOR     #8000h
        SACL    *
        PAC
        B       check

        routine F$$ADDF
        CLRC    SXM
        acc_to_p *-
check:  OR      #7Fh,16                 ; so that the fractions cannot borrow from the exponents
        SFL
        NORM    *                       ; TC: the top two bits of a's exponent differ
        BCND    unusual,NTC
        ROR
        SUB     *+,16
        SACH    *                       ; the difference of the signs and exponents, in 9 bits
        SFL
        BCND    b_is_larger,LT
        AND     #0F000h,16
        BCND    distant,NEQ
        LACC    *,9
        CMPL
        SACH    *
        LT      *                       ; LACT sees 15 - d
        BIT     *-,7                    ; TC: the signs are the same
        LACC    *-,16
        ADDS    *
        SPL     *+
        SPH     *+
        push_significand 7
align:  LACT    *
        SACH    *
        SUB     *,16
        SUB     #1                      ; C: some of y is lost, which bit 0 will stand for
        LACL    *-
        ROL
        ADDT    *
        ADDT    *-
        BCND    sum,TC
        NEG
sum:    LT      *
        MPY     #200h                   ; parts x's sign and exponent from the top of its fraction
        SPL     *
        ADD     *-,14
        ADD     *,7
        BCND    shrunk,LT,NTC
        SPH     *
        LT      *
        MPY     #80h
        SPL     *+
        ADD     #8000h,15
        BCND    round,LT                ; it has grown, and its leading bit raises the exponent
        SFL
        XOR     #8000h,16
round:  SACH    *+                      ; the word below has the sign and the exponent
        SACL    *
        AND     #100h                   ; the last bit that stays decides a tie
        ADD     *,8
        ADD     #7FFFh
        SACH    *
        LACL    *-
        ADD     *-,8
        ADD     *,16
        RET

b_is_larger:
        CMPL
        AND     #0F000h,16
        BCND    distant,NEQ
        LACC    *,9
        SACH    *
        LT      *                       ; LACT sees 16 - d
        BIT     *,7
        PAC
        push_significand 6
        B       align

shrunk: ADD     #8000h,15
        BCND    not_positive,LEQ
        exponent_to_ar2
normalize:
        RPT     #3
        NORM    *-
        .loopbound 8
        BCND    normalize,NTC
        SFL
        MAR     *-,AR1
        SAR     AR2,*
        LT      *-
        LAR     AR2,*
        MPY     #80h
        SPL     *+
        B       round

not_positive:                           ; the exponents were equal, and y was not the smaller
        RETC    EQ
        NEG
        exponent_to_ar2
        ADRK    #80h                    ; twice: the other sign
        ADRK    #80h
        B       normalize

distant: MAR    *-
unusual: LACC   *+,9
        AND     #0FFh,16
        SACH    *+
        SPH     *
        LACC    *-,9
        AND     #0FFh,16
        SUB     *,16                    ; a's exponent less b's
        SUB     #2*NEGLIGIBLE,15
        BCND    only_a,GEQ
        ADD     #4*NEGLIGIBLE,15
        BCND    only_b,LEQ
        PAC
        B       F$$ADDA
only_a: PAC
        SBRK    #2
        RET
only_b: pop_long
        RET
