        .include "../reference.inc"
        kernel
        MAR     *-
        LAR     AR2,*+
        SPLK    #0,*,AR2
        BANZ    loop,*+
        MAR     *,AR1
        LACL    *
        RET
loop:   LACL    *
        SUB     #1
        BCND    rare,LEQ
        SACL    *-
        LAR     AR2,*
        BANZ    loop,*+
        MAR     *,AR1
        LACL    *
        RET
fire:   MAR     *+
        LACL    *-
        SACL    *+
        MAR     *+
        LACL    *,AR1
        OR      *
        SACL    *,0,AR2
        SBRK    #3
        LAR     AR2,*
        BANZ    loop,*+
        MAR     *,AR1
        RET
rare:   BCND    fire,EQ
        MAR     *-
        LAR     AR2,*
        BANZ    loop,*+
        MAR     *,AR1
        LACL    *
        RET
