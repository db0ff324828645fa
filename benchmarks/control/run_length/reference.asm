; AR4 counts the pairs of neighbours, and AR5 the run.
        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*-
        LAR     AR4,*
        SAR     AR2,*,AR4
        BANZ    run,*-
        LACL    #0
        MAR     *,AR1
        ADRK    #3
        RET
emit:   MAR     *,AR3
        XOR     *,AR2
        SAR     AR5,*+
        SACL    *+,0,AR4
run:    LAR     AR5,#1
        BANZ    pair,*-,AR3
        B       last
pair:   LACL    *+
        XOR     *,AR5
        BCND    emit,NEQ
        MAR     *+,AR4
        BANZ    pair,*-,AR3
last:   LACL    *,AR2
        SAR     AR5,*+
        SACL    *+,0,AR1
        LACL    *
        SAR     AR2,*
        SUBS    *
        NEG
        ADRK    #3
        RET
