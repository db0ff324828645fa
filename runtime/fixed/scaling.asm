; Shifts by a variable count, for the C files of the IQ functions. iq.h declares these.

        .include "routine.inc"

        routine ___c2xx_iq_result
        CLRC    SXM
        arguments 4
        BIT     *+,15                   ; TC: negative
        LACC    *,16
        BCND    unshifted,LEQ
        LACL    *+
        SUB     #33
        BCND    zero,GEQ
        ADD     #32
        MAR     *,AR1
        SACL    *,AR5
        LACL    *+
        ADD     *,16,AR1
        .loopbound 32
        RPT     *
        SFR
        SPLK    #0,*
        ADDC    *
shifted: BCND   limit,LT
        RETC    NTC
        NEG
        RET
unshifted:
        BCND    limit,LT
        MAR     *+
        LACL    *+
        ADD     *,16,AR1
        B       shifted
limit:  MAR     *,AR1
        LACC    #8000h,15
        SFL
        RETC    TC
        SUB     #1
        RET
zero:   MAR     *,AR1
        LACL    #0
        RET

; The product's four words are laid out with one zero below them and two above.
        routine ___c2xx_product_bits
        CLRC    SXM
        SAR     AR1,*
        LAR     AR2,*
        LAR     AR5,*
        SPLK    #0,*+,AR5
        SBRK    #4
        LT      *+                      ; b low
        MAR     *+
        MPYU    *+,AR1
        SPL     *+
        SPH     *
        LACL    *,AR5
        MPYU    *-
        MAR     *-
        LTA     *+,AR1                  ; b high
        SACL    *
        LPH     *
        SACH    *+
        SPH     *
        LACL    *,AR5
        MPYU    *+,AR1
        APAC
        PUSH
        SACH    *
        LACL    *-
        ADDS    *
        POPD    *+,AR5
        MPYU    *,AR1
        APAC
        SACL    *+
        SACH    *+
        LACL    #0
        SACL    *+
        SACL    *+,AR5
        SBRK    #4
        LACL    *
        NEG
        SACL    *
        LT      *                       ; how far left of a word's start the bits end
        NEG
        ADD     #15
        SACL    *
        LACC    *,12,AR1
        SAR     AR2,*
        ADD     *,16
        SACH    *
        LAR     AR2,*,AR2
        LACT    *+
        MAR     *+,AR1
        SACH    *,AR2
        LACT    *
        SACL    *
        LACC    *-,16
        ADDT    *,AR1
        ADDS    *
        SBRK    #7
        RET
