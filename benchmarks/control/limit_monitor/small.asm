; From the last channel to the first, each shifts its bit in from C.
        .include "../reference.inc"
        shared  _channels,24

        kernel
        MAR     *-
        LAR     AR2,*+
        SPLK    #0,*,AR2
        ADRK    #7
        LAR     AR3,#_channels+21
        LAR     AR4,#7
        SETC    SXM
loop:   LACC    *-,0,AR3
        SUB     *
        BCND    out,LT
        ADD     *+
        SUB     *-
        BCND    out,GT
        ADRK    #2
        LACL    #0
        B       store
out:    ADRK    #2
        LACL    *
        SUB     #3
        BCND    shift,C
        ADD     #4
store:  SACL    *
        CLRC    C
shift:  SBRK    #5
        MAR     *,AR1
        LACL    *
        ROL
        SACL    *,0,AR4
        BANZ    loop,*-,AR2
        MAR     *,AR1
        RET
