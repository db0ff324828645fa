; sqrt, correctly rounded. The significand becomes an integer n whose root has 24 bits. L$$ROOT gives
; a q within 1 of the answer, which is the one with q (q - 1) < n <= q (q + 1). These are so close
; that their low 32 bits tell.

        .include "libm/quick.inc"
        .ref    L$$ROOT, ___c2xx_domain_error

        function sqrt
        CLRC    SXM
        arguments 1
        LACC    *-,16
        ADDS    *+,AR1
        BCND    not_positive,LEQ
        SUB     #0FF00h,15
        BCND    unchanged,GEQ
        MAR     *,AR5
        LACC    *,9,AR1
        SACH    *
        LAR     AR3,*,AR3
        BANZ    normal,*,AR5
        LACC    *-,16                   ; a subnormal becomes a normal one, with the exponent in AR3
        ADDS    *,AR3
        ADRK    #8
subnormal:
        RPT     #7
        NORM    *-
        .loopbound 4
        BCND    subnormal,NTC
        MAR     *,AR5
        RPT     #6
        SFR
        SACL    *+
        SACH    *
normal: LACL    *
        AND     #7Fh
        ADD     #80h
        SACL    *-,AR1
        SAR     AR3,*
        BIT     *,15
        LACL    *
        ADD     #BIAS-2
        SFR
        SACL    *+,7,AR5                ; the result's exponent, to which q's leading bit adds 1
        LAR     AR2,#31-23+7
        LACC    *,7,AR1
        BCND    odd,TC
        LAR     AR2,#31-24+7
        SFL
odd:    SACL    *+,AR5                  ; the high word of n, modulo 2^32
        LACL    *+
        ADD     *,16
        SACH    *-,7
        SACL    *,7
        LACL    *+
        ADD     *,16
        CALL    L$$ROOT,*,AR1
        MAR     *,AR5
        SACH    *-
        SACL    *
        LT      *
        MPYU    *+
        PAC
        MPYU    *-,AR1
        SPL     *
        ADD     *,16
        ADD     *-,16
        SUB     *,16,AR5                ; q^2 - n
        ADDS    *+
        ADD     *-,16
        BCND    larger,LT
        SUBS    *
        SUBS    *+
        SUB     *,16
        SUB     *-,16
        BCND    smaller,GEQ
        LACL    #0
rounded: ADDS   *+
        ADD     *,16,AR1
        MAR     *-
        ADD     *,16
        RET
larger: LACL    #1
        B       rounded
smaller: LACL   #0
        CMPL
        B       rounded

not_positive:
        SFL
        BCND    unchanged,EQ
        SFR
        SUB     #0FF00h,15
        BCND    ___c2xx_domain_error,LEQ
unchanged:                              ; zeros, infinity and NaNs
        MAR     *,AR5
        LACC    *-,16
        ADDS    *,AR1
        RET
