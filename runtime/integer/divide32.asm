; Division of longs: a in ACC, b on the stack.
;
; This is long division with two 16-bit digits. SUBC finds a digit outright if b is below 8000h.
; Otherwise the low digit is estimated from b's leading 15 bits, rounded up, so that it is never too
; large and at most 5 too small, and then corrected by subtraction.

        .include "routine.inc"

        routine L$$DIVU
        CALL    L$$MODU
        PAC
        RET

; Leaves the remainder in ACC and the quotient in P.
; The frame is b low, b high, AR2, a low and a high. AR2 points into b.
        routine L$$MODU
        CLRC    SXM
        SAR     AR2,*+
        SAR     AR1,*
        LAR     AR2,*
        SACL    *+
        SACH    *,AR2
        SBRK    #2
        LACL    *-,AR1
        BCND    long_divisor,NEQ
        LACL    *,AR2
        BIT     *,0                     ; TC: b is too large for SUBC
        SUBS    *,AR1
        LACC    *,16
        BCND    low_digit,NC            ; the high digit is 0
        BCND    high_digit_1,TC
        LACL    *,AR2
        RPT     #15
        SUBC    *
        MAR     *,AR1
low_digit:
        PUSH                            ; the high digit
        SACH    *
        BCND    estimate,TC
        LACC    *-,16
        ADDS    *,AR2
        RPT     #15
        SUBC    *
        MAR     *,AR1
        SACL    *
        LT      *
        SACH    *
        LACL    *
divided:                                ; T is the low digit
        MPY     #1
        POPD    *
        LPH     *-
        LAR     AR2,*
        SBRK    #2
        RET

high_digit_1:
        MAR     *,AR2
        SUB     *,16,AR1
        ADD     #1
        B       low_digit

by_8000h:
        SACH    *,1
        B       estimated

long_divisor:
        LACL    #0
        PUSH
estimate:                               ; what is left of a is below b * 10000h
        MAR     *+,AR2
        LACL    *+
        ADD     *,16
        SFR
        LAR     AR2,#16
        RPT     #15
        NORM    *-                      ; the high half is b >> k, and AR2 is k - 1
        ADD     #2,15
        MAR     *,AR1
        SACH    *+
        SAR     AR2,*+
        SAR     AR1,*
        LAR     AR2,*-,AR2
        SBRK    #4
        LACL    *+
        ADD     *-,16,AR1
        .loopbound 17
        RPT     *-
        SFR
        BIT     *,0
        BCND    by_8000h,TC
        RPT     #15
        SUBC    *
        SACL    *
estimated:
        LT      *,AR2
        LACL    *+                      ; a - estimate * b
        ADD     *,16
        SBRK    #3
        MPYU    *-,AR1
        MAR     *+
        SPL     *
        SUB     *-,16,AR2
        MPYU    *
        LTS     *+
        MPY     #1
        LPH     *,AR1                   ; P = b
        LAR     AR2,*-
        MAR     *-,AR2
        .loopbound 6                    ; 1 in 4000h of a quotient below 10000h, and the rounding
correct: SPAC
        MAR     *+
        BCND    correct,C
        APAC
        MAR     *-,AR1
        SAR     AR2,*
        LT      *
        B       divided

        .sect   ".text:L$$SIGNED"
        .clink
negate_b:
        acc_to_p *-
        LACC    *-,16
        ADDS    *
        NEG
        SACL    *+
        SACH    *+
        PAC
        RET

; Replaces b by its magnitude, and sets TC if it was negative.
remove_sign_of_b .macro
        MAR     *-
        BIT     *+,0
        CC      negate_b,TC
        .endm

        routine L$$DIVS
        remove_sign_of_b
        BCND    signs_differ,LT,NTC
        BCND    signs_differ,GEQ,TC
        ABS
        CALL    L$$MODU
        PAC
        RET
signs_differ:
        ABS
        CALL    L$$MODU
        PAC
        NEG
        RET

        routine L$$MODS
        remove_sign_of_b
        BCND    L$$MODU,GEQ
        NEG
        CALL    L$$MODU
        NEG
        RET
