; exp, for magnitudes from 2^-31 up to 87: x = k log 2 + r, with r from 0 to a little over log 2.

        .include "libm/quick.inc"
        .ref    M$$EXP, M$$PACK, ___c2xx_any_exponential

LEAST   .set    (BIAS-31)<<7
LIMIT   .set    42AEh                   ; the high word of 87
MARGIN  .set    500                     ; what x / log 2 can lack, in units of 2^-16

        function exp
        CLRC    SXM
        arguments 1
        BIT     *,0                     ; TC: x is negative
        LACL    *,AR1
        AND     #7FFFh
        SACL    *
        SUB     #LEAST
        SUB     #LIMIT-LEAST
        BCND    ___c2xx_any_exponential,C
        LACC    *,9
        SUB     #2*(BIAS-1),15
        SACH    *
        LAR     AR2,*,AR5               ; the magnitude is below 2^AR2
        push_significand
        SAR     AR1,*
        LAR     AR5,*
        SAR     AR2,*
        LACC    *,16,AR5
        MAR     *-
        BCND    small,LT
        LT      *,AR1
        SPLK    #47274,*                ; half of 1 / log 2
        MPYU    *
        SPH     *+
        SAR     AR2,*
        LT      *-
        LACT    *
        SFL
        BCND    estimated,NTC
        NEG
        SUB     #MARGIN
estimated:
        SACH    *
        LT      *+                      ; k
        SAR     AR2,*,AR5
        LACC    *-,16
        ADDS    *,AR1
        SFR
        .loopbound 8
        RPT     *
        SFL
fixed:  BCND    reduce,NTC              ; |x| * 2^32, modulo 2^32
        NEG
reduce: SPLK    #-17F8h,*               ; -log 2, likewise, is 4E8E0000h - 17F8h
        MPY     *
        APAC
        SPLK    #4E8Eh,*
        MPY     *
        SPL     *
        ADD     *-,16
        LAR     AR2,*,AR5
        SACL    *+
        SACH    *
        CALL    M$$EXP,*,AR1
        SFR
        MAR     *,AR2
        ADRK    #BIAS
        MAR     *,AR1
        SBRK    #2
        SPLK    #0,*
        B       M$$PACK

small:  NEG                             ; k is 0 or -1
        MAR     *,AR1
        SPLK    #0,*
        BCND    whole,NTC
        SPLK    #-1,*
whole:  LT      *+
        SACH    *,AR5
        LACC    *-,16
        ADDS    *,AR1
        .loopbound 31
        RPT     *
        SFR
        ROL
        B       fixed
