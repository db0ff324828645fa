; Division and the arctangent in Q15. Both take magnitudes with OVM set, so that the most negative
; number becomes 7FFFh, which SUBC takes.

        .include "routine.inc"

; With a magnitude in the high half of ACC that is below the word at AR1: leaves their quotient in
; ACC, and AR1 two words higher.
quotient .macro
        RPT     #13
        SUBC    *
        SUBC    *+
        SACL    *
        LACL    *+
        .endm

        routine _q15_div
        MAR     *-
        LACC    *-,16
        BIT     *,0
        BCND    negate_both,TC
divide: BCND    positive,GEQ
        ADD     *,16
        BCND    least,LEQ
        SUB     *,16
        NEG
        quotient
        NEG
        RET
positive:
        SUB     *,16
        BCND    greatest,GEQ
        ADD     *,16
        quotient
        RET
least:  SETC    SXM
        LACC    #-8000h
        B       return
greatest:
        LACC    #7FFFh
return: ADRK    #2
        RET
negate_both:
        SETC    OVM
        NEG
        MAR     *+
        SACH    *
        PSHD    *-
        LACC    *,16
        NEG
        CLRC    OVM
        SACH    *+
        POPD    *
        LACC    *-,16
        B       divide

; The angle within the first octant is t (C1 - z (C3 - z (C5 - z C7))), where t is the smaller
; magnitude over the larger, and z its square. The coefficients count quarters of the last bit.
C1      .set    41690
C3      .set    13400
C5      .set    6102
C7      .set    1627

; The word at AR1 = coefficient - P.
term    .macro  coefficient
        LACC    #coefficient,15
        SPAC
        SACH    *,1
        .endm

        routine _q15_atan2
        arguments 2
        SETC    OVM
        LACC    *+,16,AR1
        ABS
        SACH    *,AR5
        LACC    *,16,AR1
        ABS
        CLRC    OVM
        CLRC    SXM
        SFR
        SUB     *,15
        BCND    flat,LEQ
        SETC    TC                      ; the point is nearer to the y axis
        ADD     *+,15
        SACH    *,1
        PSHD    *-
        LACC    *,15
        POPD    *
ratio:  RPT     #15
        SUBC    *
octant: SACL    *
        SQRA    *+
        PAC
        SACH    *,1
        LT      *
        SPLK    #C7,*
        MPYU    *
        term    C5
        MPYU    *
        term    C3
        MPYU    *
        term    C1
        LT      *-
        MPYU    *,AR5
        PAC
        SFR
        BCND    quadrant,NTC
        NEG
        ADD     #8000h,15
quadrant:
        SETC    SXM
        MAR     *-
        BIT     *+,0
        BCND    half,NTC
        NEG
        XOR     #8000h,16
half:   BIT     *,0,AR1
        BCND    whole,NTC
        NEG
whole:  ADD     #4000h,1
        SACH    *
        LACC    *
        RET
flat:   CLRC    TC
        ADD     *,15
        BCND    ratio,NEQ
        B       octant
