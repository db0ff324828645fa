; The first four digits fit one word. TC holds the sign.
        .include "../reference.inc"
        word    low,1
        word    high,1

; Sets C for a digit, and leaves its value.
digit   .macro
        LACL    *+
        SUB     #58
        ADD     #10
        .endm

        kernel
        MAR     *-
        LAR     AR2,*+,AR2
        LDP     #low
        CLRC    TC
skip:   digit
        BCND    other,NC
first:  .loop   4
        SACL    low
        digit
        BCND    short,NC
        ADD     low,3
        ADD     low,1
        .endloop
        CLRC    SXM
store:  SACL    low
        SACH    high
        digit
        BCND    more,C
        LACL    low
        ADD     high,16
        MAR     *,AR1
        RETC    NTC
        NEG
        RET
more:   ADD     low,3
        ADD     low,1
        LT      high
        MPY     #10
        SPL     high
        ADD     high,16
        SACL    low
        SACH    high
        digit
        BCND    more,C
        LACL    low
        ADD     high,16
        MAR     *,AR1
        RETC    NTC
        NEG
        RET
short:  LACL    low
        MAR     *,AR1
        RETC    NTC
        NEG
        RET
other:  ADD     #16
        BCND    skip,EQ
        SUB     #11
        BCND    signed,EQ
        SUB     #2
        BCND    zero,NEQ
        SETC    TC
signed: digit
        BCND    first,C
zero:   LACL    #0
        MAR     *,AR1
        RET
