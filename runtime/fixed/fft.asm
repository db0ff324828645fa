; bool q15_fft(struct q15_complex *data, int points): a radix-2 transform in place, which halves the
; numbers in each stage.
;
; The input is in its natural order, so all butterflies of a group share one twiddle factor w, and
; lie next to each other. Groups come in pairs, with w and -jw; the angles of the pairs, like the
; results, come in bit-reversed order.
;
; A butterfly makes (p + wq) / 2 and (p - wq) / 2. The second is stored negated, which saves two
; cycles. That makes the input of each pair's second group negated, and its code allows for it.
;
; AR2 points at p, AR3 at q, and AR4 into the frame. AR5 counts, and AR0 is a stride.

        .include "routine.inc"
        .ref    Q$$SINES

QUARTER .set    128                     ; entries of the table
MOST_POINTS .set 4*QUARTER

; The frame, from the argument `points` on. The two halves round: each is 4000h, shifted by 1.
POINTS  .set    0
DATA    .set    1
OLD_AR0 .set    2
SPAN    .set    3                       ; words from p to q
COUNT   .set    4                       ; half the butterflies of a group, less 1
HALF    .set    5
COS     .set    6
SIN     .set    7                       ; negated
HALF_2  .set    8
COUNT_2 .set    9
ANGLE   .set    10                      ; of this pair, as an index of the table
LAST    .set    11                      ; the angle of the stage's last pair; AR1 stays here

; Makes the two results from ACC = wq / 2, for the real or the imaginary part. p is current.
finish  .macro  is_negated, is_last, next
        .if     is_negated
        ADD     *,15,AR3
        .else
        SUB     *,15,AR3
        .endif
        .if     is_last
        NEG
        SACH    *,AR2
        LACC    *,16,AR3
        .if     is_negated
        NEG
        .endif
        SUB     *+,16,AR2
        .else
        SACH    *+,AR2
        .if     is_negated
        SUB     *,16
        .else
        ADD     *,16
        .endif
        .endif
        SACH    *+,next
        .endm

; AR4 is current, at HALF, and ends there.
first_butterfly .macro is_last, next
        LACC    *+,1
        LT      *+,AR3
        MPY     *+,AR4
        LTA     *-,AR3
        MPY     *-
        MPYS    *,AR2
        finish  0, is_last, AR4
        LTP     *-,AR3
        MPY     *,AR4
        ADD     *,1,AR2
        APAC
        finish  0, is_last, next
        .endm

; AR4 is current, at HALF_2, and ends there.
second_butterfly .macro is_last, next
        LACC    *-,1
        LT      *-,AR3
        MPY     *+,AR4
        LTS     *+,AR3
        MPY     *-
        MPYS    *,AR2
        finish  1, is_last, AR4
        LTP     *+,AR3
        MPY     *,AR4
        ADD     *,1,AR2
        SPAC
        finish  1, is_last, next
        .endm

; The second butterfly where w is 1. q is current.
butterfly_by_j .macro next
        PSHD    *+
        LACL    #0
        SUB     *-,15,AR2
        finish  1, 0, AR3
        POPD    *
        LACC    *,15,AR2
        finish  1, 0, next
        .endm

; Reads COS and SIN for the word at AR4, which is current, at ANGLE. Leaves AR4 at COS.
twiddle .macro
        LACC    #Q$$SINES
        SUBS    *
        SBRK    #ANGLE-SIN
        TBLR    *-
        ADD     #QUARTER
        TBLR    *
        .endm

; Moves p and q past the q of this group.
next_group .macro
        MAR     *0+,AR3
        MAR     *0+,AR4
        .endm

; Exchanges the complex numbers at AR2, which is current, and AR3, and moves past them.
exchange .macro next
        LACL    *,AR3
        PSHD    *
        SACL    *+,AR2
        POPD    *+
        LACL    *,AR3
        PSHD    *
        SACL    *+,AR2
        POPD    *+,next
        .endm

; Points p at the data and q a span further, and loads the count. AR4 is current, at DATA, and
; ends at COUNT_2.
start_stage .macro
        LAR     AR2,*
        LAR     AR3,*+
        MAR     *+
        LAR     AR0,*
        LACC    *+,14,AR3
        MAR     *0+,AR4
        SUB     #4000h,2
        SACH    *
        LAR     AR5,*
        ADRK    #COUNT_2-COUNT
        SACH    *
        .endm

        routine _q15_fft
        SETC    SXM
        SAR     AR1,*
        LAR     AR4,*,AR4
        SBRK    #OLD_AR0-POINTS
        LACC    *
        SUB     #4
        BCND    refuse,LT
        SUB     #MOST_POINTS-4
        BCND    refuse,GT
        LACL    *
        SUB     #1
        AND     *
        BCND    refuse,NEQ
        LACL    *+,AR1
        SAR     AR0,*+
        SACL    *+
        MAR     *+
        SPLK    #4000h,*
        ADRK    #HALF_2-HALF
        SPLK    #4000h,*
        ADRK    #LAST-HALF_2
        SPLK    #-QUARTER,*,AR4         ; the first stage has half a pair
        SETC    OVM

stage:  start_stage
        MAR     *,AR3
by_one: .loop   3                       ; w is 1 in the first pair
        LACC    *,15,AR2
        finish  0, 0, AR3
        .endloop
        LACC    *,15,AR2
        finish  0, 0, AR5
        BANZ    by_one,*-,AR3
        MAR     *,AR1
        BIT     *,0,AR4
        LAR     AR5,*+
        SPLK    #0,*,AR2
        next_group
        BCND    staged,TC
        MAR     *,AR3
by_j:   butterfly_by_j AR3
        butterfly_by_j AR5
        BANZ    by_j,*-,AR3
        MAR     *,AR2
        next_group
        B       paired

pair:   LAR     AR0,#QUARTER/2
        LAR     AR5,*,AR5
        MAR     *BR0+,AR4
        SAR     AR5,*
        twiddle
        SBRK    #COS-SPAN
        LAR     AR0,*+
        LAR     AR5,*+
first:  first_butterfly 0, AR4
        first_butterfly 0, AR5
        BANZ    first,*-,AR4
        ADRK    #COUNT_2-HALF
        LAR     AR5,*-,AR2
        next_group
second: second_butterfly 0, AR4
        second_butterfly 0, AR5
        BANZ    second,*-,AR4
        ADRK    #ANGLE-HALF_2
        MAR     *,AR2
        next_group
paired: LACL    *,AR1
        SUBS    *,AR4
        BCND    pair,NEQ

staged: SBRK    #ANGLE-SPAN
        MAR     *,AR1
        LACC    *,15
        ADD     #QUARTER/2*2,15
        SACH    *,AR4
        LACC    *,15
        SACH    *-
        SUB     #2*2,15
        MAR     *-
        BCND    stage,NEQ

; The last stage has one butterfly in each group, and negates nothing. It subtracts the halves,
; since it rounds before it changes the sign.
        LAR     AR2,*
        LAR     AR3,*
        ADRK    #HALF-DATA
        SPLK    #-4000h,*
        ADRK    #HALF_2-HALF
        SPLK    #-4000h,*
        ADRK    #ANGLE-HALF_2
        LAR     AR0,#QUARTER/2
        LAR     AR5,#0
        MAR     *,AR3
        ADRK    #2
        MAR     *,AR4
last:   SAR     AR5,*
        twiddle
        MAR     *-
        first_butterfly 1, AR2
        MAR     *+
        MAR     *+,AR3
        MAR     *+
        MAR     *+,AR4
        ADRK    #HALF_2-HALF
        second_butterfly 1, AR2
        MAR     *+
        MAR     *+,AR3
        MAR     *+
        MAR     *+,AR4
        ADRK    #ANGLE-HALF_2
        LACL    *,AR1
        SUBS    *,AR5
        MAR     *BR0+,AR4
        BCND    last,NEQ
        CLRC    OVM

; Puts the results in order. With i an even index in the first half, j its reverse and h half the
; points, i + 1 always changes places with j + h. If i < j, so does i with j, and i + h + 1 with
; j + h + 1. AR2 points at i, AR5 is the offset of j, and AR0 is a quarter of the words.
        SBRK    #ANGLE-POINTS
        LACC    *+,15
        LAR     AR2,*,AR1
        SACH    *
        LAR     AR0,*
        LAR     AR5,#0
        SAR     AR5,*
order:  LACL    *,AR4
        ADDS    *,AR1
        SACL    *
        LAR     AR3,*
        SAR     AR2,*
        LACL    *
        SAR     AR3,*
        SUBS    *,AR2
        BCND    one_exchange,GEQ
        exchange AR2
        MAR     *0+
        MAR     *0+,AR3
        MAR     *0+
        MAR     *0+,AR2
        exchange AR3
        SBRK    #4
        MAR     *,AR2
        SBRK    #2
        MAR     *0-
        B       odd,*0-
one_exchange:
        MAR     *+
        MAR     *+,AR3
        MAR     *0+
        MAR     *0+,AR2
odd:    exchange AR5
        MAR     *BR0+,AR1
        SAR     AR5,*
        BIT     *,14                    ; the reversed carry arrives here after the last
        BCND    order,NTC

        SBRK    #LAST-OLD_AR0
        LAR     AR0,*
        LACL    #1
        RET
refuse: MAR     *,AR1
        LACL    #0
        RET
