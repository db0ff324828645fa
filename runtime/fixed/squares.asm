; unsigned __q15_sum_squares(unsigned long *rest, const q15_t *samples, int count), with a count
; that is not negative. The sum of the squares is the result times 2^31, plus *rest.

        .include "routine.inc"

        routine ___q15_sum_squares
        arguments 3
        BIT     *,15
        LACC    *+,15,AR1
        SACH    *
        LAR     AR3,*,AR5
        LAR     AR2,*+
        LAR     AR4,#0
        LACL    #0
        MPY     #0
        MAR     *,AR2
        BCND    even,NTC
        SQRA    *+
even:   B       more,*,AR3
two:    SQRA    *+
        SQRA    *+,AR3
        BCND    carry,LT
more:   BANZ    two,*-,AR2
        APAC
        MAR     *,AR5
        LAR     AR2,*,AR2
        SACL    *+
        SACH    *,AR1
        SAR     AR4,*
        LACL    *
        RET
carry:  XOR     #8000h,16
        MAR     *,AR4
        B       more,*+,AR3
