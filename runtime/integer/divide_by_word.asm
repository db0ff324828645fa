; Division of a long by a word, for programs that need no other: a in ACC, b on the stack. Each of
; the two digits takes sixteen SUBC, so the magnitude of b is at most 8000h.

        .include "routine.inc"

; Also leaves the remainder in T.
        routine L$$DIVUW
        CLRC    SXM
        PUSH
        SACH    *
        LACL    *-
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
