; The polynomials of wide.h, by Horner's rule. Of the four partial products in each step, that of
; the low words is too small to matter.

        .include "libm/wide.inc"

; Pushes the word of program memory that ACC points at, and moves on.
read    .macro
        TBLR    *+
        ADD     #1
        .endm

        routine ___c2xx_polynomial
        arguments 1
        LACL    *-,AR1                  ; AR5 stays at the high word of x
        read
        MAR     *-
        LAR     AR3,*
        read
        read
        PUSH
        pop_long
        B       more,*,AR3
term:   SACH    *+
        SACL    *
        LT      *,AR5
        MPYU    *-,AR1
        SPH     *
        LACL    *-
        LT      *,AR5
        MPYU    *+,AR1
        SPH     *
        ADDS    *,AR5
        MPYU    *,AR1
        APAC
        SACL    *+
        SACH    *+
        POP
        read
        TBLR    *
        ADD     #1
        PUSH
        LACC    *-,16
        ADDS    *-
        ADD     *-,16
        ADDS    *,AR3
        .loopbound 8                    ; no polynomial has more terms
more:   BANZ    term,*-,AR1
        POPD    *
        RET
