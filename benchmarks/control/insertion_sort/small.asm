; Each value sinks by exchanges. The word at AR1 counts the sorted ones.
        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR4,*-
        LAR     AR5,*+
        SETC    SXM
        LACL    #0
        B       test,*+,AR5
outer:  SAR     AR4,*
        LAR     AR2,*
        SACL    *
        LAR     AR3,*,AR4
        B       more,*+,AR3
pair:   LACC    *-
        SUB     *
        BCND    done,GEQ
        PSHD    *
        ADD     *
        SACL    *+
        POPD    *-,AR3
more:   BANZ    pair,*-,AR2
done:   MAR     *,AR1
        LACL    *,AR5
        ADD     #1
test:   BANZ    outer,*-,AR1
        RET
