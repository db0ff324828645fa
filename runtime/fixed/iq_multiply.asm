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

; Each of the two macros below returns the result. The product is P * 2^32 + ACC * 2^16, and for up
; to 16 bits a further word on the hardware stack. The operands' words are free.

; For 24 bits and more, the stores can do the shifting.
shift_by_stores .macro bits
        SACH    *,AR2
        SPL     *
        ADD     *,16                    ; bits 16 to 47 of the product
        .if     bits = 24
        SFL
        .endif
        SACH    *+,32-bits-(bits=24),AR1
        LACC    *,AR2
        APAC                            ; its high half
        .if     bits = 24
        SFL
        .endif
        SACH    *,32-bits-(bits=24)
        ABS
        SUB     #1<<(bits-16+(bits=24)),15
        LACC    *-,16
        OR      *,AR1
        RETC    NC
        LACC    *
        APAC
        ADD     #1<<(bits-16),15        ; the least that fits has failed the test too
        BCND    Q$$SATURATE,NEQ
        MAR     *,AR2
        LACL    *+
        ADD     *,16,AR1
        RET
        .endm

shift_by_loads .macro bits
        .if     bits > 16
        SACL    *,AR2
        .else
        POPD    *,AR2
        SACL    *+
        .endif
        SACH    *
        LACC    *
        APAC                            ; the high half of the product
        .if     bits > 16
        SACL    *+
        SACH    *
        .else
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
        PUSH
        SACH    *
        .endif
        LACC    *-,AR2
        MPY     *-,AR1                  ; a low * b high
        LTA     *+,AR2
        MPY     *+                      ; a high * b low
        MPYA    *,AR1                   ; a high * b high
        .if     bits > 16
        ADD     #1<<(bits-17)
        .endif
        BCND    mend?,OV
mended?:
        .if     bits >= 24
        shift_by_stores bits
        .else
        shift_by_loads bits
        .endif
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

; An operand from 7FFF8000h on has become too small by 2^32, so P lacks the other operand. OV
; may also have been set before the call; then nothing changes.
        routine Q$$MEND
        SACL    *+
        SACH    *+
        SPL     *+
        SPH     *,AR2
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
        acc_to_p *-
        LACC    *-,16
        ADDS    *
        RET

        .eval   1,N
        .loop   30
        multiply N
        .eval   N+1,N
        .endloop
