; Calls the same helpers for arithmetic, and compares by rank: an unsigned number that falls as the
; float rises, is the same for both zeros, and is above FF000000h for a NaN.
        .include "../reference.inc"
        .if     FAST
        .asg    F$$MULF,MULTIPLY
        .asg    F$$ADDF,SUM
        .else
        .asg    F$$MULA,MULTIPLY
        .asg    F$$ADDA,SUM
        .endif
        .ref    F$$FROML,MULTIPLY,SUM
        word    v,2

to_rank .macro
        BCND    minus?,LT
        NEG
        XOR     #8000h,16
minus?: SUB     #100h,15
        .endm

rank    .macro
        .if     FAST
        to_rank
        .else
        CALL    _rank
        .endif
        .endm

        kernel
        LDP     #v
        MAR     *-
        LAR     AR2,*-
        SETC    SXM
        LACC    *+
        MAR     *+
        CALL    F$$FROML
        SACL    *+
        SACH    *+,0,AR2
        LACL    *+
        ADD     *+,16,AR1
        CALL    MULTIPLY
        SACL    *+
        SACH    *+,0,AR2
        LACL    *+
        ADD     *+,16,AR1
        CALL    SUM
        MAR     *,AR2
        SACL    *+
        SACH    *+
        rank
        SACL    v
        SACH    v+1
        LACL    *+
        ADD     *+,16
        rank
        SUBS    v
        SUB     v+1,16
        BCND    above,C,NEQ
low:    LACL    *+
        ADD     *,16,AR1
        rank
        SUBS    v
        SUB     v+1,16
        LACL    #0
        RETC    C
        LACL    v
        ADD     v+1,16
        SUB     #1
        ADD     #200h,15
        LACL    #0
        RETC    C
        SUB     #1
        RET
above:  ADDS    v
        ADD     v+1,16
        SUB     #1
        ADD     #200h,15
        BCND    low,C
        MAR     *,AR1
        LACL    #1
        RET
        .if     !FAST
_rank:  to_rank
        RET
        .endif
