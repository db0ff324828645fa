; atexit, and the EXIT$$ that runs its functions in place of the one in exit.asm.

        .include "routine.inc"
        .ref    C$$EXIT
        .def    __cleanup_ptr

LIMIT   .set    32

; One blocked section, so that one page serves.
count   .usect  ".bss:_atexit",1,1
__cleanup_ptr .usect ".bss:_atexit",1,1 ; TI's: a last function to call, or 0
functions .usect ".bss:_atexit",LIMIT,1

        .sect   ".cinit:_atexit"
        .word   2, count, 0, 0

; Points AR2, and makes it current, at functions[ACC].
point_at_function .macro
        ADD     #functions
        SACL    *
        LAR     AR2,*,AR2
        .endm

        routine _atexit
        LDP     #count
        LACL    count
        SUB     #LIMIT
        BCND    full,EQ
        ADD     #LIMIT+1
        SACL    count
        SUB     #1
        point_at_function
        MAR     *,AR1
        MAR     *-
        LACL    *+,AR2
        SACL    *,AR1
        LACL    #0
        RET
full:   LACL    #1
        RET

        routine EXIT$$
        SACL    *+
next:   LDP     #count
        LACL    count
        BCND    cleanup,EQ
        SUB     #1
        SACL    count
        point_at_function
        LACL    *,AR1
        CALA
        B       next
cleanup: LACL   __cleanup_ptr
        BCND    done,EQ
        CALA
done:   MAR     *-
        LACL    *
        B       C$$EXIT
