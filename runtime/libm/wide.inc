; What the assembly behind wide.h shares. A wide number is its digits (low word first), its exponent
; and its sign. These are C functions; between them, the registers usually are
;
;   AR2   at the exponent of w, the result
;   AR3   the result's exponent
;   AR4   at the digits of w
;   AR5   at the arguments, or at the other operand

        .include "routine.inc"

EXPONENT .set   2
SIGN    .set    3

; Loads AR2 and AR4 from the first argument, and leaves AR5 current, at the next.
first_wide .macro
        arguments 1
        LAR     AR2,*
        LAR     AR4,*-,AR2
        ADRK    #EXPONENT
        MAR     *,AR5
        .endm
