; Division of a long by a word, for programs that need no other: a in ACC, b on the stack. Each of
; the two digits takes sixteen SUBC, and the magnitude of b is at most 8000h, which is a shift.

        .include "routine.inc"

; Also leaves the remainder in T, and keeps TC.
        routine L$$DIVUW
        PUSH
        SACH    *
        LACL    *-
        ADD     *,16
        BCND    shift,LT
        SUB     *,16
        RPT     #15
        SUBC    *
        MAR     *+
        SACL    *
        LPH     *                       ; the high digit
        SACH    *
        LACC    *,16
        POPD    *
        OR      *-
        RPT     #15
        SUBC    *
        SACH    *
        LT      *
        AND     #0FFFFh
        SPH     *
        ADD     *,16
        RET
shift:  MAR     *+
        SACL    *
        POP
        ADD     *,16
        SACL    *,1
        LT      *-
        MPYU    *
        SPH     *
        LT      *
        CLRC    SXM
        RPT     #14
        SFR
        RET

        routine L$$MODUW
        CALL    L$$DIVUW
        MPY     #1
        PAC
        RET

; Replaces a and b by their magnitudes. Sets TC if a is negative, or `with_b` if the signs differ.
magnitudes .macro with_b
        acc_to_p *
        .if     with_b
        LACL    *-
        XOR     *+
        SACL    *
        .endif
        BIT     *-,0
        LACC    *,16
        ABS
        SACH    *+
        PAC
        ABS
        .endm

        routine L$$DIVSW
        magnitudes 1
        CALL    L$$DIVUW
        RETC    NTC
        NEG
        RET

        routine L$$MODSW
        magnitudes 0
        CALL    L$$DIVUW
        MPY     #1
        PAC
        RETC    NTC
        NEG
        RET
