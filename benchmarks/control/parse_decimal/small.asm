        .include "../reference.inc"
        word    low,1
        word    high,1

        kernel
        MAR     *-
        LAR     AR2,*+,AR2
        LDP     #low
skip:   LACL    *+
        SUB     #32
        BCND    skip,EQ
        SETC    TC
        SUB     #13
        BCND    store,EQ
        CLRC    TC
        ADD     #2
        BCND    store,EQ
        MAR     *-
        LACL    #0
store:  SACL    low
        SACH    high
        LACL    *+
        SUB     #58
        ADD     #10
        BCND    done,NC
        RPT     #9
        ADDS    low
        RPT     #9
        ADD     high,16
        B       store
done:   LACL    low
        ADD     high,16
        MAR     *,AR1
        RETC    NTC
        NEG
        RET
