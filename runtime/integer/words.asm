; Arithmetic on numbers of any length, for the C files of the library. internal.h declares these.

        .include "routine.inc"

; Points AR2 at `number`, loads AR3 with `count` - 1, and leaves AR5 at the third argument.
number_and_count .macro
        arguments 1
        LAR     AR2,*-
        LAR     AR3,*-,AR3
        MAR     *-,AR5
        .endm

        routine ___c2xx_multiply_words
        number_and_count
        LT      *-
        LACL    *,AR2
        .loopbound 7
multiply: MPYU  *
        APAC
        SACL    *+,AR1
        SACH    *
        LACL    *,AR3
        BANZ    multiply,*-,AR2
        MAR     *,AR1
        RET

        routine ___c2xx_divide_words
        arguments 1
        LACL    *-
        ADDS    *
        SUB     #1
        LAR     AR3,*-,AR1
        SACL    *
        LAR     AR2,*,AR3               ; the top word
        MAR     *-,AR2
        LACL    #0
        .loopbound 4
divide: OR      *,AR5
        RPT     #15
        SUBC    *
        MAR     *,AR2
        SACL    *
        XOR     *-,AR3                  ; the remainder stays in the high half
        BANZ    divide,*-,AR2
        MAR     *,AR1
        SACH    *
        LACL    *
        RET

        routine ___c2xx_significant_words
        arguments 1
        LACL    *-
        ADDS    *
        LAR     AR3,*
        SACL    *
        LAR     AR2,*,AR2
        B       more,*-,AR3
        .loopbound 4
test:   LACL    *-,AR3
        BCND    found,NEQ
more:   BANZ    test,*-,AR2
found:  MAR     *,AR3
        MAR     *+,AR1
        SAR     AR3,*
        LACL    *
        RET

        routine ___c2xx_negate_words
        number_and_count
        MAR     *,AR2
        SETC    C
        .loopbound 4
negate: LACL    #0
        SUBB    *
        SACL    *+,AR3
        BANZ    negate,*-,AR2
        MAR     *,AR1
        RET

        routine ___c2xx_multiply_high
        SAR     AR1,*
        LAR     AR4,*
        LAR     AR5,*,AR5
        SBRK    #4
        MAR     *,AR4
        SBRK    #2
        entry   L$$HIGH                 ; of the longs at AR4, which is current, and AR5; keeps both
        LT      *+,AR5
        MPYU    *+,AR1                  ; a low * b low
        SPH     *
        LACL    *,AR5
        MPYU    *-,AR4                  ; a low * b high
        LTA     *-,AR1
        SACH    *+
        SACL    *
        LACL    *,AR5
        MPYU    *+                      ; a high * b low
        APAC
        MPYU    *-,AR1                  ; a high * b high
        SACH    *
        PAC
        ADDS    *-
        ADDS    *
        RET
