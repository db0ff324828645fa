; The logarithms and atan2, of normal floats. Both are a multiple of a constant, plus or minus an odd series of
; a quotient.

        .include "libm/quick.inc"
        .ref    M$$ARGUMENT, M$$ATAN, M$$ATANH, M$$PACK, M$$QUOTIENT, M$$TIMES
        .ref    ___c2xx_any_arctangent2, ___c2xx_any_logarithm
        .ref    ___c2xx_any_binary_logarithm, ___c2xx_any_common_logarithm

; The frame.
SIGN    .set    0                       ; is added to the result's high word
DIRECTION .set  1                       ; negative if the series is subtracted
MULTIPLE .set   2                       ; times 128
CONSTANT .set   3                       ; times 2^32
DIVIDEND .set   5                       ; later, what M$$ARGUMENT pushes
SQUARE  .set    8
FRAME_WORDS .set 10

; Makes the dividend over ACC the argument of the series.
ratio   .macro
        CALL    M$$QUOTIENT
        CALL    M$$ARGUMENT,*,AR2
        .endm

; From the value of the series in ACC, makes the result, ready for M$$PACK.
        routine M$$MULTIPLE
        MAR     *,AR5
        SBRK    #SQUARE-DIVIDEND
        MAR     *,AR1
        times
        SACL    *+
        SACH    *,AR5
        SBRK    #DIVIDEND+1-MULTIPLE
        LACC    *,16,AR1
        BCND    alone,EQ
        MAR     *+
        SAR     AR2,*,AR2
        LAR     AR2,#BIAS+6
        RPT     #6
        NORM    *-
        NOP
        NOP
        MAR     *,AR5
        SACH    *
        LT      *+
        MPYU    *
        SPH     *+
        MPYU    *
        SAR     AR2,*
        LACL    *-,AR1
        SUBS    *
        SUB     #1
        SACL    *
        PSHD    *-
        LACC    *-,16
        ADDS    *
        POPD    *
        .loopbound 40
        RPT     *
        SFR
        MAR     *,AR5
        SBRK    #CONSTANT-DIRECTION
        BIT     *+,0
        MAR     *+
        BCND    add,NTC
        NEG
add:    APAC
        ADDS    *,AR1
done:   SBRK    #FRAME_WORDS
        RET
alone:  LACC    *-,16
        ADDS    *,AR2
        SFR                             ; atanh(s) / s is above 1, so bit 31 may lead
        B       done,*+,AR1

; With x = 2^k m, and m within a factor sqrt 2 of 1: log x = 2 (k log 2 / 2 + atanh s), where
; s = (m - 1) / (m + 1).
ROOT_HALF .set  3F35h                   ; the high word of sqrt(1/2)

; Leaves the natural logarithm, ready for M$$PACK.
logarithm .macro general
        CLRC    SXM
        arguments 1
        LACL    *,AR1
        SUB     #80h
        SUB     #EXPONENT_BITS-80h
        BCND    general,C
        MAR     *,AR5
        LACC    *-,16
        ADDS    *+,AR1
        SUB     #BIAS<<8,15
        RETC    EQ
        CALL    M$$LOG
        .endm

; Multiplies it by a fraction of 2^32, and returns.
scaled  .macro  high, low
        MAR     *+
        SPLK    #low,*+
        SAR     AR1,*
        LAR     AR5,*
        SPLK    #high,*+
        CALL    M$$TIMES
        ADD     #1
        SBRK    #3
        B       M$$PACK
        .endm

        function log
        logarithm ___c2xx_any_logarithm
        B       M$$PACK

        function log2
        logarithm ___c2xx_any_binary_logarithm
        MAR     *,AR2
        MAR     *+,AR1
        scaled  0B8AAh, 3B29h

        function log10
        logarithm ___c2xx_any_common_logarithm
        MAR     *,AR2
        MAR     *-,AR1
        scaled  0DE5Bh, 0D8A9h

; ACC is the bits of x less those of 1, and AR5 points at its high word.
        routine M$$LOG
        SACH    *
        LACL    *
        AND     #8000h
        ADD     #80h                    ; doubles
        SACL    *+,AR5
        LACL    *,AR1
        AND     #7Fh
        SUB     #ROOT_HALF&7Fh
        CMPL
        SACL    *
        BIT     *-,0                    ; TC: m is below 1
        XOR     *+
        SACL    *+,AR5
        LACL    *,AR1
        SUB     #ROOT_HALF
        AND     #0FF80h
        SACL    *
        LACC    *,16
        ABS
        SACH    *+
        SPLK    #0BFCh,*+
        SPLK    #58B9h,*+,AR5
        push_significand
        MAR     *-
        LACC    *-,16
        ADDS    *
        SFR
        BCND    below,TC
        SUB     #8000h,15
        SACL    *+
        SACH    *+
        XOR     #8000h,16
divide: LAR     AR2,#BIAS-1
        ratio
        CALL    M$$ATANH
        B       M$$MULTIPLE
below:  NEG
        XOR     #8000h,16
        SACL    *+
        SACH    *+
        NEG
        B       divide

; With a the smaller magnitude and b the larger, the angle is a multiple of pi / 4, plus or minus
; the arctangent of a / b, or of (b - a) / (b + a) if that is less. The exponents may be 24 apart.
        function atan2
        entry   ___c2xx_arctangent2
        CLRC    SXM
        SAR     AR1,*
        LAR     AR3,*
        LAR     AR4,*
        LAR     AR5,*,AR4
        SBRK    #3
        LACC    *-,16                   ; x
        ADDS    *+,AR1
        SFL
        SFR
        SACL    *+
        SACH    *,AR5
        MAR     *-
        LACC    *-,16                   ; y
        ADDS    *+,AR1
        SFL
        SFR
        SUB     *-,16
        SUBS    *
        CLRC    TC
        BCND    ordered,LEQ
        SETC    TC                      ; the point is nearer to the y axis
        SAR     AR4,*+
        SAR     AR5,*
        LAR     AR4,*-
        LAR     AR5,*
ordered: MAR    *,AR4                   ; AR5 points at a, and AR4 at b
        LACL    *,AR1
        AND     #EXPONENT_BITS
        SACL    *
        SUB     #EXPONENT_BITS
        BCND    ___c2xx_any_arctangent2,EQ
        MAR     *,AR5
        LACL    *,AR1
        AND     #EXPONENT_BITS
        BCND    ___c2xx_any_arctangent2,EQ
        NEG
        ADDS    *
        SACL    *
        SUB     #25,7
        BCND    ___c2xx_any_arctangent2,GEQ
        LACC    *,9
        SACH    *
        LAR     AR2,*,AR3               ; how far apart the exponents are

        MAR     *-
        LACL    *-
        MAR     *-,AR1
        AND     #8000h
        SACL    *+
        LACL    #0
        SPLK    #128,*,AR3
        BCND    quadrant,NTC
        MAR     *,AR1
        SPLK    #-128,*,AR3
        LACC    #2*128
quadrant: BIT   *,0,AR1
        BCND    half,NTC
        NEG
        ADD     #4*128
        PUSH
        LACL    *
        NEG
        SACL    *
        POP
half:   MAR     *+
        SACL    *+
        SPLK    #0DAA2h,*+
        SPLK    #0C90Fh,*+,AR5
        push_significand
        MAR     *,AR4
        push_significand

        SAR     AR1,*
        LAR     AR5,*
        SAR     AR2,*
        LACL    *,AR5
        SUB     #3
        BCND    far,GEQ
        MAR     *-
        LT      *
        SBRK    #3
        LACL    *+
        ADD     *,16,AR1
        .loopbound 3
        RPT     *
        SFR                             ; a / 2, in line with b
        SPLK    #13573,*                ; tan(pi / 8) / 2
        MPYU    *,AR5
        SPAC
        BCND    far,LT
        APAC
        SACH    *-
        SACL    *
        ADRK    #2
        LACL    *+
        ADD     *,16
        SFR
        SACH    *-
        SACL    *
        SBRK    #2
        SUBS    *+
        SUB     *-,16
        SACL    *+                      ; (b - a) / 2
        SACH    *+
        NEG
        ADDS    *
        ADDS    *+
        ADD     *,16
        ADD     *,16
        SACH    *-                      ; (b + a) / 2
        SACL    *
        SBRK    #DIVIDEND+2-DIRECTION
        LACL    *+
        ADDS    *
        SACL    *-
        LACL    *
        NEG
        SACL    *
        LAR     AR2,#0
far:    MAR     *,AR1
        SAR     AR2,*
        LACL    #BIAS-1
        SUBS    *
        SACL    *
        LAR     AR2,*-
        LACC    *-,16
        ADDS    *
        ratio
        CALL    M$$ATAN
        CALL    M$$MULTIPLE
        B       M$$PACK
