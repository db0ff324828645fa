; AR4 counts the pairs of neighbours, and AR5 the run.
        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*-
        LAR     AR4,*
        SAR     AR2,*,AR4
        BANZ    run,*-,AR5
        B       done,*,AR1
pair:   LACL    *+
        XOR     *,AR5
        BCND    same,EQ
        MAR     *,AR3
        XOR     *,AR2
        SAR     AR5,*+
        SACL    *+,0,AR5
run:    LAR     AR5,#0
same:   MAR     *+,AR4
        BANZ    pair,*-,AR3
        LACL    *,AR2
        SAR     AR5,*+
        SACL    *+,0,AR1
done:   LACL    *
        SAR     AR2,*
        SUBS    *
        NEG
        ADRK    #3
        RET
