        .include "../reference.inc"
        .ref    _table

; Counts the field at AR2 up, and returns if it stays below the limit.
count   .macro  limit
        LACL    *
        ADD     #1
        SACL    *
        LACL    *,AR1
        SUB     #limit
        RETC    LT
        MAR     *,AR2
        .endm

        kernel
        MAR     *-
        LAR     AR2,*+,AR2
        count   60
        SACH    *+
        count   60
        SACH    *+
        count   24
        SACH    *+
        count   29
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
        MAR     *,AR2
        SPLK    #1,*+
        count   13
        SPLK    #1,*+
        LACL    *
        ADD     #1
        SACL    *,0,AR1
        RET
