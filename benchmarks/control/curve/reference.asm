        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*-,AR3
        SETC    SXM
        BANZ    loop,*-,AR1
        B       line
loop:   LACC    *,0,AR2
        ADRK    #3
        SUB     *,0,AR3
        BCND    beyond,LT
        BANZ    loop,*-,AR1
        B       line
beyond: MAR     *,AR2
        SBRK    #2
        MAR     *-,AR1
line:   LACC    *,0,AR2
        SUB     *+,0,AR1
        BCND    before,LT
        SACL    *
        LT      *,AR2
        LACC    *+,8
        MPY     *,AR1
        APAC
        SFL
        SACH    *,7
        LACC    *
        ADRK    #3
        RET
before: ADRK    #3
        MAR     *,AR2
        LACC    *,0,AR1
        RET
