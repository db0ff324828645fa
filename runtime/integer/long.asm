; Multiplication, shifts and bit counts of longs: a in ACC, and b, if there is one, on the stack.

        .include "routine.inc"

        routine L$$MUL
        entry   L$$MPY                  ; TI's name; its extra copy of b's low word is not needed
        SACL    *
        LT      *-
        MPY     *                       ; a low * b high
        SACH    *
        PUSH
        LTP     *-
        MPY     *                       ; a high * b low
        LTA     *
        SACL    *
        LACC    *,16
        POPD    *
        MPYU    *
        APAC
        RET

; RPT shifts once too often. The bit that fell out last is in C, and a rotation brings it back.
        routine L$$SHL
        MAR     *-
        .loopbound 32
        RPT     *
        SFL
        ROR
        RET

shift_right .macro
        MAR     *-
        .loopbound 32
        RPT     *
        SFR
        ROL
        RET
        .endm

        routine L$$SHRS
        SETC    SXM
        shift_right

        routine L$$SHRU
        CLRC    SXM
        shift_right

        routine L$$CLZ
        SAR     AR2,*+,AR2
        LAR     AR2,#0
        BCND    counted,LT
        ADRK    #32
        BCND    counted,EQ
        SBRK    #31
normalize:
        RPT     #7
        NORM    *+
        .loopbound 4
        BCND    normalize,NTC
counted: MAR    *,AR1
        SAR     AR2,*
        LACL    *-
        LAR     AR2,*
        RET

; Adds neighbouring bits, then pairs, nibbles and bytes, each time all over a word at once.
        routine L$$POPCOUNT
        CLRC    SXM
        SACH    *
        PUSH
        CALL    nibble_counts
        SACL    *+
        POPD    *
        CALL    nibble_counts
        MAR     *-
        ADDS    *
        SACL    *+                      ; four counts, each at most 8
        AND     #0F0F0h
        SACL    *
        LACC    *,12
        SUB     *-,16
        ADD     *,16
        SACH    *                       ; two counts
        LACC    *,8
        ADD     *,16
        SACH    *
        LACL    *
        AND     #0FFh
        RET

; ACC = the number of ones in each nibble of the word at AR1.
nibble_counts:
        LACL    *
        AND     #0AAAAh
        SFR
        NEG
        ADDS    *
        SACL    *+
        AND     #0CCCCh
        SFR
        SFR
        SACL    *
        SUB     *-,2
        ADDS    *
        RET

; What 14 steps of SUBC would make of ACC with the divisor 8000h, which SUBC does not take. SXM is 0.
        routine L$$BY8000H
        SFR
        SACH    *
        ROL
        RPT     #14
        SFL
        SFR
        OR      *
        RET
