        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*-,AR2
        SETC    SXM
        B       test
loop:   LACC    *,0,AR2
        SUB     *
        BCND    found,LT
test:   ADRK    #3
        MAR     *,AR3
        BANZ    loop,*-,AR1
        MAR     *,AR2
found:  SBRK    #2
        MAR     *-,AR1
        LACC    *,0,AR2
        SUB     *+,0,AR1
        BCND    line,GEQ
        LACL    #0
line:   SACL    *
        LT      *,AR2
        LACC    *+,8
        MPY     *,AR1
        APAC
        SFL
        SACH    *,7
        LACC    *
        ADRK    #3
        RET
