; sin, cos and tan, for magnitudes from 2^-31 up to 256.
;
; The angle is k quarter turns and a rest r. That difference is taken with 63 fraction bits, as no
; float of this range is nearer than 2^-28 to a multiple of pi / 2.

        .include "libm/quick.inc"
        .ref    M$$ARGUMENT, M$$COSINE, M$$PACK, M$$QUOTIENT, M$$SINE, M$$TIMES
        .ref    ___c2xx_any_cosine, ___c2xx_any_sine, ___c2xx_any_tangent

; The frame.
SINE_TURNS .set 0                       ; the result is the sine of |r| and so many quarter turns
COSINE_TURNS .set 1
DIGITS  .set    2                       ; from here on, what M$$ARGUMENT pushes
EXPONENT .set   4
SQUARE  .set    5
FRAME_WORDS .set 7

; ACC = the result for this word of the frame.
result  .macro  turns
        MAR     *,AR5
        SBRK    #SQUARE+1-turns
        LACL    *
        ADRK    #SQUARE+1-turns
        CALL    M$$QUADRANT,*,AR1
        .endm

; Adds the next word of k * -pi/2.
times_k .macro  word
        SPLK    #word,*
        MPYU    *
        APAC
        .endm

        routine M$$REDUCE
        MAR     *,AR5
        BIT     *,0
        LACC    *,9,AR1
        SACH    *
        LACL    *
        AND     #0FFh
        SUB     #BIAS-1
        SACL    *
        LAR     AR2,*                   ; the magnitude is below 2^AR2
        SPLK    #0,*
        BCND    positive,NTC
        SPLK    #2,*
positive: MAR   *+
        SPLK    #1,*+,AR5
        BCND    small,LT
        push_significand

        SAR     AR1,*
        LAR     AR5,*,AR5
        MAR     *-
        LT      *,AR1
        SPLK    #41722,*                ; 2 / pi
        MPYU    *
        SPH     *+
        SAR     AR2,*
        LT      *-
        LACT    *
        ADD     #8000h+100              ; a half, and half of what has been cut off at most
        SACH    *
        LT      *+                      ; k
        SAR     AR2,*,AR5
        LACC    *-,16
        ADDS    *,AR1
        SFR
        SFR
        .loopbound 9
        RPT     *
        SFL
        MAR     *,AR5
        SACL    *+                      ; the magnitude times 2^31, modulo 2^32
        SACH    *-,AR1
        LACL    #0
        times_k 3DCBh
        SACL    *+
        SACH    *
        LACL    *
        times_k 0DE97h
        SACL    *+
        SACH    *
        LACL    *
        times_k 255Dh
        SPLK    #36F0h,*
        MPYU    *
        SPL     *
        ADD     *-,16,AR5
        ADDS    *+
        ADD     *,16                    ; r * 2^31. Two more words of it are on top of the stack
        MPY     #1
        BCND    behind,LT
        SACH    *-
        SACL    *-
turns:  PAC
        ADD     #1
        SACL    *-
        PAC
        ADDS    *
        SACL    *+
        MAR     *+
        LACL    *+
        ADD     *,16,AR2
        LAR     AR2,#BIAS-2
        SUB     #8000h
        BCND    tiny,LT
        ADD     #8000h
normalize:
        RPT     #5
        NORM    *-
        .loopbound 3
        BCND    normalize,NTC
        MAR     *,AR5
        SACH    *-
        SACL    *,AR1
        MAR     *+
        SAR     AR2,*
        LACL    #BIAS-2
        SUBS    *
        SACL    *
        LT      *-                      ; how far it has moved, modulo 16
        LACT    *
        SACH    *
        LACL    *,AR5
        ADDS    *+
        ADD     *,16,AR1
        SBRK    #4
        B       M$$ARGUMENT,*,AR2

; r is negative: the sine of k quarter turns less |r| is that of 2 - k plus |r|.
behind: CMPL
        SACH    *-
        SACL    *-
        MAR     *-
        LACL    *
        ADD     #2
        SACL    *+,AR1
        LACL    *-
        CMPL
        PUSH
        LACL    *
        CMPL
        SACL    *+
        POPD    *,AR5
        MPY     #-1
        B       turns

tiny:   SBRK    #16                     ; moves r up by a word
        MAR     *,AR5
        MAR     *-
        LACC    *+,16,AR1
        ADDS    *-
        PSHD    *+
        POPD    *,AR2
        B       normalize

small:  push_significand
        MAR     *-
        LACC    *-,16
        ADDS    *,AR2
        SFR
        ADRK    #BIAS-2
        B       M$$ARGUMENT

; The sine of |r| and ACC quarter turns. AR5 points at the square's high word, and stays there.
        routine M$$QUADRANT
        SACL    *
        BIT     *,15
        LACC    *,14
        AND     #8000h
        SACL    *+                      ; the sign
        BCND    cosine,TC
        CALL    M$$SINE
        MAR     *,AR5
        SBRK    #SQUARE+1-EXPONENT
        LAR     AR2,*-
        CALL    M$$TIMES,*,AR1
        MAR     *,AR5
        ADRK    #SQUARE-DIGITS
        MAR     *,AR1
        B       M$$PACK,*-
cosine: CALL    M$$COSINE
        LAR     AR2,#BIAS-2
        B       M$$PACK,*-

        function sin
        entry   M$$OWN_SIN
        unless_everyday_angle ___c2xx_any_sine
        CALL    M$$REDUCE
        result  SINE_TURNS
        SBRK    #FRAME_WORDS
        RET

        function cos
        entry   M$$OWN_COS
        unless_everyday_angle ___c2xx_any_cosine
        CALL    M$$REDUCE
        result  COSINE_TURNS
        SBRK    #FRAME_WORDS
        RET

        function tan
        unless_everyday_angle ___c2xx_any_tangent
        CALL    M$$REDUCE
        CALL    M$$COSINE
        SACL    *+
        SACH    *+
        CALL    M$$SINE
        MAR     *,AR5
        SBRK    #SQUARE+1-EXPONENT
        LAR     AR2,*-
        CALL    M$$TIMES,*,AR1
        SFL
        SACL    *+
        SACH    *,AR5
        SBRK    #DIGITS+1-COSINE_TURNS
        LACL    *-
        BIT     *,15                    ; TC: it is the cosine of |r| over the sine
        XOR     *
        SACL    *
        LACC    *,14
        AND     #8000h
        SACL    *,AR1                   ; the sign
        BCND    inverse,TC
        MAR     *+,AR5
        ADRK    #FRAME_WORDS
        LACL    *+
        ADD     *,16,AR1
        CALL    M$$QUOTIENT
        SBRK    #FRAME_WORDS+2
        B       M$$PACK
inverse: MAR    *+
        SAR     AR2,*
        LACC    #2*(BIAS-1)
        SUBS    *
        SACL    *
        LAR     AR2,*-
        LACC    *-,16
        ADDS    *
        CALL    M$$QUOTIENT
        SBRK    #FRAME_WORDS
        B       M$$PACK

; For sincos.asm.
        routine M$$BOTH
        MAR     *,AR5
        SBRK    #2
        LAR     AR4,*+
        CALL    M$$REDUCE,*+,AR1
        result  COSINE_TURNS
        MAR     *,AR4
        SACL    *+
        SACH    *
        result  SINE_TURNS
        SBRK    #FRAME_WORDS
        RET
