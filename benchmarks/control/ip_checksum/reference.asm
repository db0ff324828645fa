; RPT serves from 1 to 256 words.
        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        .if     FAST
        LACL    *
        SUB     #1
        SACL    *
        SUB     #256
        BCND    other,C
        LACL    #0
        RPT     *,AR2
        ADDS    *+
        .else
        LAR     AR3,*,AR3
        LACL    #0
        CLRC    C
        B       test
each:   ADDS    *+,AR3
test:   BANZ    each,*-,AR2
        .endif
fold:   MAR     *,AR1
        SACL    *
        ADD     *,16
        SACH    *
        LACL    #0
        ADDC    *
        XOR     #0FFFFh
        ADRK    #2
        RET
        .if     FAST
other:  LAR     AR3,*,AR3
        LACL    #0
        CLRC    C
        B       test,*+
each:   ADDS    *+,AR3
test:   BANZ    each,*-,AR2
        B       fold
        .endif
