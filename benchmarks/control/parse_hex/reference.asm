        .include "../reference.inc"
digit   .macro
        LACL    *+,AR1
        SUB     #58
        ADD     #10
        BCND    good?,C
        OR      #32
        SUB     #55
        ADD     #6
        BCND    bad,NC
        ADD     #10
good?:
        .endm

        kernel
        MAR     *-
        .if     FAST
        LAR     AR2,*+,AR2
        digit
        .loop   3
        SACL    *,0,AR2
        digit
        ADD     *,4
        .endloop
        RET
bad:    LACL    #0
        .else
        LAR     AR2,*,AR2
        LAR     AR3,#3
loop:   digit
        ADD     *,4
        SACL    *,0,AR3
        BANZ    loop,*-,AR2
        MAR     *,AR1
        LACL    *+
        RET
bad:    MAR     *+
        LACL    #0
        .endif
        CMPL
        RET
