; long __iqN_mul(long a, long b), for N from 1 to 30: a * b / 2^N, rounded and saturated.
;
; The multiplier takes two signed words or two unsigned ones. So the low words count as signed, and
; the high words are rounded to make up for it.

        .include "routine.inc"

; Rounds the high word of the long at AR2, and leaves AR2 at its low word.
round_high .macro
        ZALR    *-
        ADDS    *+
        SACH    *-
        .endm

multiply .macro bits
        routine ___iq:bits:_mul
        SAR     AR1,*
        LAR     AR2,*,AR2
        MAR     *-
        SETC    SXM
        round_high
        LT      *-
        round_high
        MPY     *+,AR1                  ; a low * b low
        .if     bits > 16
        SPH     *
        .else
        PAC
        ADD     #1,bits-1
        SACL    *+
        SACH    *
        .endif
        LACC    *,AR2
        MPY     *-                      ; a low * b high
        LTA     *
        ADRK    #3
        MPY     *                       ; a high * b low
        LTA     *-
        MAR     *-
        MPY     *,AR1                   ; a high * b high
        .if     bits > 16
        ADD     #1<<(bits-17)
        .endif
        SACH    *
        PUSH
        LACC    *
        APAC                            ; the high half of the product
        BCND    mend?,OV
mended?:
        .if     bits > 16
        POPD    *,AR2
        SACL    *+
        SACH    *
        .else
        MAR     *-,AR2
        POPD    *+
        SACL    *
        SUB     *,AR1
        BCND    Q$$SATURATE,NEQ
        MAR     *,AR2
        .endif
        LACC    *,(32-bits)&15          ; shifts three words, of which the lowest is at AR1
        SACL    *
        SUB     *,AR1
        BCND    Q$$SATURATE,NEQ
        CLRC    SXM
        LACC    *,(32-bits)&15
        SACH    *
        LACL    *,AR2
        ADD     *-,16
        ADD     *,(32-bits)&15,AR1
        RET
mend?:  CALL    Q$$MEND
        B       mended?
        .endm

; The limit that has the sign of ACC.
        routine Q$$SATURATE
        SFL
        CLRC    SXM
        LACC    #8000h,15
        BCND    least,C
        SFL
        SUB     #1
        RET
least:  SFL
        RET

; Jumps to `skip` unless rounding made the long at AR2 negative. Leaves AR2 at its low word.
unless_wrapped .macro skip
        BIT     *,0
        LACC    *-,16
        ADD     *
        BCND    skip,LEQ
        BCND    skip,NTC
        .endm

; Adds the long at AR2 to the one below AR1.
add_operand .macro
        LACC    *-,16
        ADD     *+,AR1
        ADD     *-,16
        ADDS    *
        SACL    *+
        SACH    *,AR2
        .endm

; An operand from 7FFF8000h on has become too small by 2^32, so the high half of the product, in
; ACC, lacks the other operand. OV may also have been set before the call; then nothing changes.
        routine Q$$MEND
        SACL    *+
        SACH    *,AR2
        unless_wrapped test_a
        ADRK    #3
        add_operand
        SBRK    #3
test_a: ADRK    #3
        unless_wrapped done
        MAR     *-
        add_operand
        MAR     *+
done:   MAR     *-,AR1
        LACC    *-,16
        ADDS    *
        RET

        .eval   1,N
        .loop   30
        multiply N
        .eval   N+1,N
        .endloop
