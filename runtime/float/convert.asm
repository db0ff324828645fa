; Conversions between floats and integers, from ACC to ACC.

        .include "float/frame.inc"
        .ref    F$$NORMALIZE

; A frame with no operands in it, up to word 4.
open_empty_frame .macro
        ADRK    #OPERAND_WORDS
        SAR     AR2,*+
        .endm

        routine F$$FROML
        BCND    F$$FROMUL,GEQ
        NEG
        CALL    F$$FROMUL
        OR      #8000h,16
        RET

        routine F$$FROMUL
        RETC    EQ
        CLRC    SXM
        SUB     #2,15
        BCND    two_words,C
        SACL    *                       ; one word needs no rounding
        LACC    *,15
        SAR     AR2,*+,AR2
        LAR     AR2,#BIAS+15-1
        RPT     #14
        NORM    *-
        NOP                             ; NORM updates AR2 late
        NOP
        MAR     *,AR1
        SACH    *,1
        LACC    *,8
        SAR     AR2,*
        LT      *
        MPY     #80h
        SPL     *
        ADD     *-,16
        LAR     AR2,*
        RET
two_words:
        ADD     #2,15
        open_empty_frame
        SPLK    #0,*+,AR2
        LAR     AR2,#BIAS+31-1
        B       F$$NORMALIZE

; float __c2xx_compose(unsigned sign, unsigned long digits, int exponent), a C function:
; digits * 2^exponent, rounded once. `sign` is 0 or 8000h, and `digits` is not 0.
        routine ___c2xx_compose
        arguments 4
        LAR     AR2,*+
        LACL    *+
        ADD     *+,16
        entry   F$$COMPOSE              ; from ACC, AR2, and the word at the current register
        PSHD    *,AR1
        CLRC    SXM
        open_empty_frame
        POPD    *+,AR2
        ADRK    #BIAS+31-1
        B       F$$NORMALIZE

; Truncates. The result is right modulo 2^32 for magnitudes below 2^32; larger ones, infinities and
; NaNs give 7FFFFFFFh with their sign.
        routine F$$TOL
        CLRC    SXM
        SACH    *
        BIT     *,0
        LT      *
        SFL
        OR      #100h,16
        SACH    *+,7                    ; the significand, led by bit 31
        SACL    *+,7
        MPY     #200h
        SPH     *
        LACL    *
        AND     #0FFh
        SUB     #BIAS
        SACL    *
        LT      *-                      ; LACT sees the exponent modulo 16
        BCND    fraction,LT
        SUB     #16
        BCND    large,GEQ
        MAR     *-
        LACT    *
        SACH    *,1
        LACL    *
signed: RETC    NTC
        NEG
        RET
large:  SUB     #16
        BCND    too_large,GEQ
        LACT    *
        SACH    *,1
        LACL    *-
        ADDT    *
        ADDT    *
        B       signed
too_large:
        LACL    #0
        CMPL
        SFR
        B       signed,*-
fraction:
        LACL    #0
        B       signed,*-

; To an unsigned int, stopping at 0 and at 0FFFFh. C leaves the result open beyond those, but TI's
; library stops there, and firmware has come to rely on it.
        routine F$$TOU
        BCND    negative,LT
        CALL    F$$TOL                  ; leaves SXM = 0
        SUB     #0FFFFh
        BCND    fits,NC
        LACL    #0
fits:   ADD     #0FFFFh
        RET
negative:
        LACL    #0
        RET
