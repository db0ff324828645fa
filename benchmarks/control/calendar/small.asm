        .include "../reference.inc"
        .ref    _table

        kernel
        MAR     *-
        LAR     AR2,*+
        CALL    _count,*,AR2
        SUB     #60
        RETC    LT
        CALL    _carry,*,AR2
        SUB     #60
        RETC    LT
        CALL    _carry,*,AR2
        SUB     #24
        RETC    LT
        CALL    _carry,*,AR2
        MAR     *,AR2
        MAR     *+
        LACL    *,AR1
        ADD     #_table-1
        SACL    *
        LAR     AR3,*,AR2
        LACL    *+
        SUB     #2
        BCND    common,NEQ
        LACL    #3
        AND     *
common: SBRK    #2
        NEG                             ; sets C in a leap year's February
        MAR     *,AR3
        LACL    #0
        ADDC    *,AR2
        SUBS    *,AR1
        RETC    GEQ
        LACC    #2,15
        CALL    _carry,*,AR2
        SUB     #13
        RETC    LT
        LACC    #2,15
        MAR     *,AR2
; Resets a field to the high half of ACC, and counts the next one up.
_carry: SACH    *+
_count: LACL    *
        ADD     #1
        SACL    *
        LACL    *,AR1
        RET
