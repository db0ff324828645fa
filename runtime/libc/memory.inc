; What memory.asm and strings.asm share.

        .include "routine.inc"

; Loads AR2 with the first argument and AR3 with the second, and leaves AR5 current at the third.
pointers .macro
        arguments 1
        LAR     AR2,*-
        LAR     AR3,*-
        .endm

return_first_argument .macro
        MAR     *-
        LACL    *+
        RET
        .endm
