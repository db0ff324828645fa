        .include "../reference.inc"
split   .macro  then
        LACL    #255
        AND     *,AR2
        SACL    *+,0,AR3
        LACC    *+,8,AR2
        SACH    *+,0,then
        .endm

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*+
        MAR     *+,AR3
        CLRC    SXM
        .if     FAST
        split   AR3
        split   AR3
        split   AR3
        .else
        LAR     AR4,#2
each:   split   AR4
        BANZ    each,*-,AR3
        .endif
        LACL    #7
        AND     *+
        ADD     *,3,AR2
        SACL    *-
        .if     FAST
        .loop   6
        ADDS    *-
        .endloop
        .else
        RPT     #5
        ADDS    *-
        .endif
        ADRK    #8
        AND     #255
        SACL    *,0,AR1
        RET
