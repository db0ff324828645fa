; The shifts of longs that TI's compiler calls. They only rearrange their operands.

        .include "routine.inc"
        .ref    L$$SHL, L$$SHRS, L$$SHRU

; The value is on the stack, and the count in the free word above it.
        routine L$$SL
        LACL    *
        AND     #31
        PUSH
        pop_long
        POPD    *+
        B       L$$SHL

; The value is on the stack with its high word first, and the count in ACC.
shift_right .macro name, helper
        routine name
        AND     #0FFh                   ; bounds the time; all counts from 32 on give the same
        PUSH
        MAR     *-
        LACL    *-
        ADD     *,16
        POPD    *+
        B       helper
        .endm

        shift_right L$$SRS, L$$SHRS
        shift_right L$$SRU, L$$SHRU
