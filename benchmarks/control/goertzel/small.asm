        .include "../reference.inc"
        word    s1,1
        word    s2,1
        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*-
        LT      *
        ADRK    #3
        LDP     #s1
        LACL    #0
        SACL    s1
        SACL    s2
        B       test,*,AR3
loop:   ADD     *+,14,AR3
        SUB     s2,14
        DMOV    s1
        SACH    s1,2
test:   MPY     s1
        PAC
        BANZ    loop,*-,AR2
        MAR     *,AR1
        SACH    *,2
        LT      s1
        MPY     s1
        LTP     s2
        MPY     s2
        MPYA    *
        SPAC
        RET
