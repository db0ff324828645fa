; What all assembly in the library shares.
;
; An interrupt may overwrite every word above AR1 at any time, so live data is always at or below
; AR1. The linker bounds the stack by reading the code, so AR1 moves only by constants.
;
; TI defines SUBC only where neither ACC nor the operand is negative, so no divisor reaches 8000h.

; Starts a global routine, in a section of its own that the linker drops if nothing refers to it.
routine .macro  name
        .sect   ".text::name:"
        .clink
        entry   name
        .endm

; A further global name for this place.
entry   .macro  name
        .def    name
name
        .endm

; Pops a long or a float into ACC.
pop_long .macro
        MAR     *-
        LACC    *-,16
        ADDS    *
        .endm

; P = ACC, by way of T. The free word at AR1 keeps the high half; `step` updates AR1 afterwards.
acc_to_p .macro step
        SACL    *
        LT      *
        MPY     #1
        SACH    *
        LPH     step
        .endm

; In a C function without a frame: makes AR5 current, `words` below the top of the arguments.
arguments .macro words
        SAR     AR1,*
        LAR     AR5,*,AR5
        SBRK    #words
        .endm
