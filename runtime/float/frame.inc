; What the float helpers share. Each takes a in ACC and b on the stack, and builds this frame:
;
;   0, 1   b, low word first
;   2, 3   a
;   4      the caller's AR2, which is the helper's pointer into the operands, and later its exponent
;   5      the sign of the result: 0 or 8000h
;   6...   temporaries, the first of them usually the exponent
;
; SXM is 0 throughout.

        .include "routine.inc"

OPERAND_WORDS .set 4
BIAS    .set    127

; Builds words 2 to 4. Leaves AR1 at word 5, and AR2 current, at the word `first`.
open_frame .macro first
        CLRC    SXM
        SACL    *+
        SACH    *+
        SAR     AR2,*+
        SAR     AR1,*
        LAR     AR2,*,AR2
        SBRK    #5-first
        .endm

; Returns, from AR1 current at word 4.
close_frame .macro
        LAR     AR2,*
        SBRK    #OPERAND_WORDS
        RET
        .endm

; From AR2 at word 1: ACC = 8000h if the signs differ, else 0. Leaves AR2 at word 3, and AR1 current.
compare_signs .macro
        LACL    *+
        MAR     *+
        XOR     *,AR1
        AND     #8000h
        .endm

; Turns the float whose high word is at AR2, which is current, into its 24-bit significand. Leaves
; AR1 current, and in ACC the biased exponent, or 0 or less if F$$UNUSUAL must finish the work.
unpack  .macro
        LACC    *,9,AR1
        SACH    *,AR2
        LACL    *,AR1
        SUB     *,7,AR2
        ADD     #80h
        SACL    *,AR1
        LACL    *
        ADD     #1
        AND     #0FFh
        SUB     #1
        .endm

; Builds the frame of a product or quotient up to a's exponent in word 6, and starts to unpack b.
unpack_operands .macro
        open_frame 1
        compare_signs
        SACL    *+,AR2
        unpack
        CC      F$$UNUSUAL,LEQ
        SACL    *+,AR2
        SBRK    #2
        unpack
        .endm

; Finishes with the significand in ACC, led by bit 31 or bit 30, and AR1 current, at the exponent
; for the first case.
pack_product .macro
        LAR     AR2,*,AR2
        BCND    F$$PACK,LT
        SFL
        B       F$$PACK,*-
        .endm
