; Jumps into a loop of eight.
        .include "../reference.inc"
        word    s1,1
        word    s2,1
        word    t,1
        kernel
        MAR     *-
        LAR     AR2,*-
        LDP     #s1
        CLRC    SXM
        LACC    *,13
        BCND    none,EQ
        SACH    t
        LAR     AR3,t
        LACL    #7
        AND     *-
        SACL    t
        SACH    s1
        SACH    s2
        LT      t
        MPY     #-5
        LTP     *
        ADRK    #3
        MAR     *,AR2
        ADD     #tail
        BACC
none:   ADRK    #2
        LACL    #0
        RET
loop:   LACC    *+,14
        MPY     s1
        APAC
        SUB     s2,14
        SACH    s2,2
        LACC    *+,14
        MPY     s2
        APAC
        SUB     s1,14
        SACH    s1,2
        LACC    *+,14
        MPY     s1
        APAC
        SUB     s2,14
        SACH    s2,2
        LACC    *+,14
        MPY     s2
        APAC
        SUB     s1,14
        SACH    s1,2
        LACC    *+,14
        MPY     s1
        APAC
        SUB     s2,14
        SACH    s2,2
        LACC    *+,14
        MPY     s2
        APAC
        SUB     s1,14
        SACH    s1,2
        LACC    *+,14
        MPY     s1
        APAC
        SUB     s2,14
        SACH    s2,2
        LACC    *+,14
        MPY     s2
        APAC
        SUB     s1,14
        SACH    s1,2
tail:   MAR     *,AR3
        BANZ    loop,*-,AR2
        MPY     s1
        LTP     s1
        SACH    t,2
        MPY     s1
        LTP     s2
        MPY     s2
        MPYA    t
        SPAC
        MAR     *,AR1
        RET
