        .include "../reference.inc"
        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*+
        SPLK    #0FFFFh,*
        LACL    *+,AR3
        B       test
loop:   SACL    *,0,AR2
        LACL    #255
        AND     *+,AR1
        XOR     *,AR4
        LAR     AR4,#7
next:   SFR
        BCND    even,NC
        XOR     #0A001h
even:   BANZ    next,*-
        MAR     *,AR3
test:   BANZ    loop,*-,AR1
        RET
