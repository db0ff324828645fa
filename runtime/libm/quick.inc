; What the short paths of the math functions share. They take everyday arguments, in 32-bit fixed
; point, and hand the others to the C functions of wide.h. SXM is 0 throughout.
;
; A number under way is a positive long in ACC, and an exponent in AR2: the biased exponent less 1
; that the float would have if bit 30 were its leading one.

        .include "routine.inc"

BIAS    .set    127
EXPONENT_BITS .set 7F80h                ; of a float's high word

; The three names of a function.
function .macro name
        routine _:name:
        entry   _:name:f
        entry   _:name:l
        .endm

; From the current register at a float's high word, where it stays: pushes the significand, led by
; bit 31, and leaves AR1 current.
push_significand .macro
        LACC    *-,16
        ADDS    *+,AR1
        SFL
        OR      #100h,16
        SACL    *+,7
        SACH    *+,7
        .endm

; Jumps unless the argument is one for quick_sine.asm. Leaves AR5 at its high word, and AR1
; current.
unless_everyday_angle .macro label
        CLRC    SXM
        arguments 1
        LACL    *,AR1
        AND     #EXPONENT_BITS
        SUB     #BIAS-31,7
        SUB     #31+8,7
        BCND    label,C
        .endm

; ACC = ACC * x / 2^32, too small by at most 3. AR5 points at the high word of x, and AR1 is current.
times   .macro
        SACL    *,AR5
        LT      *-,AR1
        MPYU    *
        SPH     *+
        SACH    *
        MPYU    *,AR5
        LTP     *+,AR1
        MPYU    *
        SPH     *
        ADDS    *-
        ADDS    *
        .endm
