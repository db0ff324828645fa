; AR2 and AR4 alternate as the link and the task that it leads to.
        .include "../reference.inc"
insert  .macro  link
        MAR     *-,link
        LACL    *,AR3
        SACL    *,0,link
        SAR     AR3,*,AR1
        RET
        .endm

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*+
        MAR     *+,AR3
        SETC    SXM
        MAR     *+,AR2
        LAR     AR4,*,AR4
        BANZ    at4,*+,AR3
        insert  AR2
at4:    LACC    *,0,AR4
        SUB     *-
        BCND    stop2,LT
        LAR     AR2,*,AR2
        BANZ    at2,*+,AR3
        insert  AR4
at2:    LACC    *,0,AR2
        SUB     *-
        BCND    stop4,LT
        LAR     AR4,*,AR4
        BANZ    at4,*+,AR3
        insert  AR2
stop2:  MAR     *,AR3
        insert  AR2
stop4:  MAR     *,AR3
        insert  AR4
