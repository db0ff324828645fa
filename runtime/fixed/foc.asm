; void q15_foc_step(struct q15_foc *foc, q15_t a, q15_t b, q15_t angle)
;
; Gives exactly what the blocks of <c2xx/fixed.h> give one after another, in two thirds of their time.
; OVM is set throughout. A product is added twice to make it Q31, which saturates correctly, since
; both additions go the same way.
;
; AR5 goes through the four words of the arguments, which become the cosine, beta, alpha and the sine.
; AR2 goes through the two controllers, and AR3 through the rest of the struct.

        .include "routine.inc"
        .ref    ___q15_sincos

ONE_OVER_ROOT_3 .set 18919

; struct q15_pi
INTEGRAL .set   1
MAX     .set    4
MIN     .set    5
PI_WORDS .set   6

; struct q15_foc
REFERENCE .set  2*PI_WORDS
CURRENT .set    REFERENCE+2
VOLTAGE .set    CURRENT+2

round   .macro
        ADD     #4000h,1
        .endm

; Stores a duty cycle at AR3, which is current, from its doubled distance to one half.
duty    .macro  next
        SACH    *
        LACC    *,15
        SUB     #-8000h,15
        SACH    *+,next
        .endm

; With AR2 at a limit: makes it the output, and brings the integral to it unless `is_within`.
limit   .macro  member, is_within
        LACC    *,AR3
        SACL    *,AR2
        SBRK    #member-INTEGRAL-1
        SUB     *,AR1
        MAR     *-,AR2
        BCND    next_axis,is_within
        ADD     *
        SACL    *-
        SPLK    #0,*+
        B       next_axis
        .endm

        routine _q15_foc_step
        arguments 4
        LACL    *,AR1
        SACL    *+
        CALL    ___q15_sincos           ; keeps AR5, and sets SXM
        MAR     *-
        SPLK    #ONE_OVER_ROOT_3,*
        LT      *,AR5
        SACL    *
        ADRK    #3
        LAR     AR2,*
        LAR     AR3,*
        SACH    *-
        SETC    OVM

        MPY     *-                      ; Clarke
        PAC
        MPYA    *
        .loop   4
        APAC
        .endloop
        round
        SACH    *-

        LT      *+                      ; Park
        MPY     *+
        LTP     *+
        MPYA    *,AR3
        SPAC
        SPAC
        round
        ADRK    #CURRENT+1
        SACH    *-,AR5
        LT      *-
        MAR     *-
        MPY     *+
        LTP     *
        SBRK    #2
        MPYA    *,AR3
        APAC
        APAC
        round
        SACH    *
        SBRK    #CURRENT-REFERENCE

        LAR     AR4,#1                  ; PI, of d and then of q
        .loopbound 2
axis:   LACC    *,16
        ADRK    #CURRENT-REFERENCE
        SUB     *,16
        ADRK    #VOLTAGE-CURRENT
        SACH    *
        LT      *,AR2
        MPY     *+
        LACL    *+
        ADD     *+,16
        APAC
        MPYA    *+,AR1
        SACL    *+
        SACH    *
        LACC    *,12,AR2
        APAC
        SUB     *,12
        BCND    high,GT
        ADD     *+,12
        SUB     *,12
        BCND    low,LT
        ADD     *,12,AR3
        SACH    *,4,AR1
        LACC    *-,16
        ADDS    *,AR2
        SBRK    #MIN-INTEGRAL
        SACL    *+
        SACH    *
next_axis:
        ADRK    #PI_WORDS-INTEGRAL-1
        MAR     *,AR3
        SBRK    #VOLTAGE-REFERENCE-1
        MAR     *,AR4
        BANZ    axis,*-,AR3

        ADRK    #VOLTAGE-CURRENT        ; inverse Park
        LT      *+,AR5
        MPY     *
        ADRK    #3
        LTP     *-,AR3
        MPYA    *-
        SPAC
        MPYS    *+,AR5
        round
        SACH    *
        SBRK    #2
        LTP     *+,AR3
        MPYA    *+,AR5
        APAC
        APAC
        round
        SACH    *

        LACC    *-,15                   ; space-vector modulation, as q15_svm explains
        ABS
        SACH    *
        ADRK    #2
        LT      *
        SPLK    #ONE_OVER_ROOT_3,*
        MPY     *
        SPH     *
        LACC    *,1
        ADD     *
        SACL    *
        SBRK    #2
        SUB     *
        BCND    not_above,LEQ
        LACL    #0
not_above:
        ADD     *,1
        BCND    not_below,GEQ
        LACL    #0
not_below:
        SUB     *
        SACL    *
        LACC    *,16
        ADRK    #2
        ADD     *,16,AR3
        duty    AR5
        LACC    *
        SBRK    #2
        NEG
        ADD     *
        SACL    *
        LACC    *+,16
        ADD     *-,16,AR3
        duty    AR5
        LACC    *+,16
        SUB     *,16,AR3
        duty    AR1
        CLRC    OVM
        RET

high:   limit   MAX, GEQ
low:    limit   MIN, LEQ
