; The low halves are biased by 8000h to suit MPY, and the middle sum to fit 32 bits.
        .include "../reference.inc"
        word    ah,1
        word    al,1
        word    bh,1
        word    t,1
        kernel
        LDP     #ah
        MAR     *-
        LACL    *-
        SACL    ah
        LT      *
        LACL    *-
        XOR     #8000h
        SACL    al
        LACL    *-
        SACL    bh
        MPYU    *
        LACL    *
        XOR     #8000h
        SACL    *
        SPH     t
        LACL    t
        SUB     #1,15
        LT      ah
        MPY     *
        LTA     bh
        MPY     al
        MPYA    ah
        SETC    SXM
        SACH    t
        SACH    al,1
        LACC    t,1
        OR      al
        APAC
        APAC
        ADD     ah
        ADD     bh
        ADD     #1
        ADRK    #4
        RET
