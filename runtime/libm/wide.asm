; Arithmetic on wide numbers. Results are cut off, not rounded: each is right to about 2^-29.

        .include "libm/wide.inc"
        .ref    F$$COMPOSE, L$$BY8000H, L$$HIGH, L$$MUL, _errno

BIAS    .set    127
ZERO_EXPONENT .set -2000
ERANGE  .set    2

        routine ___c2xx_wide_set
        first_wide
        LACC    *-,16
        ADDS    *-
        LAR     AR3,*,AR3
        entry   W$$STORE                ; normalizes ACC and AR3, which is current, into w
        BCND    normal,LT
        SFL
        MAR     *-
        BCND    normal,LT
        BCND    zero,EQ
shift:  RPT     #7
        NORM    *-
        .loopbound 4
        BCND    shift,NTC
        SFL
        MAR     *-
normal: MAR     *,AR2
        SAR     AR3,*-
        SACH    *-
        SACL    *,AR1
        RET
zero:   LAR     AR3,#ZERO_EXPONENT
        B       normal

        routine ___c2xx_wide_load
        first_wide
        CLRC    SXM
        LACL    *,AR2
        AND     #8000h
        MAR     *+
        SACL    *-,AR5
        LACC    *,9,AR1
        AND     #0FFh,16
        SACH    *
        LAR     AR3,*,AR5
        LACC    *-,16
        ADDS    *+,AR3
        RPT     #7
        SFL
        BANZ    hidden_bit,*
        B       biased,*+
hidden_bit:
        OR      #8000h,16
biased: SBRK    #BIAS-1
        B       W$$STORE

        routine ___c2xx_wide_round
        MAR     *-
        LAR     AR5,*+,AR5
        LACL    *+
        ADD     *+,16
        LAR     AR2,*+
        BCND    nonzero,NEQ
        LACC    *,16,AR1
        RET
nonzero: MAR    *,AR2
        SBRK    #32
        CALL    F$$COMPOSE,*,AR5
        SACL    *+
        SACH    *
        SFL
        BCND    out_of_range,EQ
        CMPL
        AND     #0FF00h,16
        BCND    rounded,NEQ
out_of_range:
        LDP     #_errno
        SPLK    #ERANGE,_errno
rounded: LACC   *-,16
        ADDS    *
        RET

        routine ___c2xx_wide_fraction
        MAR     *-
        LAR     AR5,*+,AR5
        ADRK    #EXPONENT
        LACC    *-,16,AR1
        NEG
        SACH    *
        AND     #0FFE0h,16
        BCND    vanished,NEQ
        MAR     *,AR5
        LACC    *-,16
        ADDS    *,AR1
        CLRC    SXM
        .loopbound 32
        RPT     *
        SFR
        ROL                             ; undoes the last shift
        RET
vanished:
        LACL    #0
        RET

        routine ___c2xx_wide_square
        CALL    ___c2xx_wide_fraction
        SAR     AR1,*
        LAR     AR4,*
        LAR     AR5,*
        SACL    *+
        SACH    *+
        CALL    L$$HIGH,*,AR4
        SBRK    #2
        RET

; AR4 and AR5 become the operands with the larger and the smaller exponent.
        routine ___c2xx_wide_add
        first_wide
        LAR     AR5,*,AR4
        ADRK    #EXPONENT
        LACC    *,16,AR5
        ADRK    #EXPONENT
        SUB     *+,16,AR1
        BCND    ordered,GEQ
        NEG
        SAR     AR4,*+
        SAR     AR5,*
        LAR     AR4,*-
        LAR     AR5,*,AR5
        MAR     *+,AR4
        MAR     *-,AR1
ordered: SACH   *
        AND     #0FFE0h,16
        BCND    near,EQ
        SPLK    #32,*
near:   MAR     *+,AR4
        LAR     AR3,*+
        LACL    *,AR5
        XOR     *-,AR1
        SACL    *
        BIT     *-,0,AR2                ; TC: the signs differ
        MAR     *+,AR4
        LACL    *,AR2
        SACL    *-,AR5
        MAR     *-
        LACC    *-,16
        ADDS    *,AR1
        CLRC    SXM
        .loopbound 33
        RPT     *
        SFR
        ROL
        MAR     *,AR4
        SBRK    #SIGN
        BCND    subtract,TC
        ADDS    *+
        ADD     *,16,AR3
        BCND    W$$STORE,NC
        ROR
        B       W$$STORE,*+
subtract:
        SUBS    *+
        SUB     *,16,AR3
        BCND    other_sign,C
        NEG
        B       W$$STORE
other_sign:
        MAR     *,AR2
        MAR     *+
        BIT     *,0
        SPLK    #0,*
        BCND    flipped,TC
        SPLK    #8000h,*
flipped: B      W$$STORE,*-,AR3

; Gives w the sign of a product. Leaves AR5 at the other's digits, and its exponent in ACC.
signs_and_exponent .macro
        first_wide
        LAR     AR5,*
        ADRK    #SIGN
        LACL    *-,AR2
        MAR     *+
        XOR     *
        SACL    *-,AR5
        LACL    *-
        MAR     *-,AR2
        .endm

; With AR2 current: AR3 = ACC + the exponent of w.
add_exponent .macro next
        ADDS    *,AR1
        SACL    *
        LAR     AR3,*,next
        .endm

        routine ___c2xx_wide_multiply
        signs_and_exponent
        B       W$$SCALE

        routine ___c2xx_wide_scale
        first_wide
        SBRK    #2
        LACL    *+,AR2
        entry   W$$SCALE                ; by the digits at AR5 and the exponent in ACC
        add_exponent AR4
        CALL    L$$HIGH
        B       W$$STORE,*,AR3

; The method of float/divide.asm, for the leading 30 bits of each number and with three digits:
; B = 8000h d - c, and from R / 4 = q d + r follows 2000h R = q B + (8000h r + q c).
        routine ___c2xx_wide_divide
        signs_and_exponent
        NEG
        ADD     #1
        add_exponent AR5
        CLRC    SXM
        LACL    *+
        ADD     *,16,AR1
        SFR
        SFR
        SAR     AR1,*
        LAR     AR5,*+
        SACL    *
        OR      #7FFFh
        ADD     #1
        SUBS    *
        PUSH
        ADDS    *
        POPD    *
        LT      *,AR5                   ; c
        SACH    *,1                     ; d
        BIT     *,0,AR4
        LACL    *+
        ADD     *,16,AR5
        SFR
        SFR
        .loop   3
        CALL    W$$DIGIT,*,AR5
        .endloop
        MAR     *-
        LACC    *,8
        SACH    *
        LACL    *-
        ADD     *-,5
        LT      *
        MPY     #1<<(13+5-16)
        SPL     *
        ADD     *-,16,AR3
        B       W$$STORE

        entry   W$$DIGIT
        BCND    by_8000h,TC
        RPT     #13
        SUBC    *
        MAR     *,AR1
divided:
        SACH    *+
        SACL    *
        AND     #3FFFh
        PUSH
        XOR     *-                      ; the two bits of R that SUBC did not reach
        ADD     *,16
        POPD    *
        MPYU    *+
        SFR
        APAC
        RET
by_8000h:
        CALL    L$$BY8000H,*,AR1
        B       divided

; The result is returned as a struct is. No caller discards it.
        routine ___c2xx_multiply_64_32
        SAR     AR1,*
        LAR     AR4,*
        LAR     AR5,*-
        LAR     AR2,*+,AR5
        SBRK    #7                      ; b
        MAR     *,AR4
        SBRK    #5                      ; a
        CALL    L$$HIGH
        MAR     *,AR2
        SACL    *+
        SACH    *-,AR4
        ADRK    #2
        LACL    *+,AR1
        SACL    *+,AR4
        LACL    *-,AR1
        SACL    *+,AR5
        LACL    *+
        ADD     *-,16,AR1
        CALL    L$$MUL                  ; the low half of a high * b
        MAR     *,AR2
        ADDS    *+
        ADD     *-,16
        SACL    *+
        SACH    *+
        LACL    #0
        ROL
        SACL    *                       ; the carry
        CALL    L$$HIGH,*,AR4
        MAR     *,AR2
        ADDS    *
        SACL    *+
        SACH    *,AR1
        RET
