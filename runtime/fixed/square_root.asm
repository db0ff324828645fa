; Square roots. A table gives the root to 15 or 16 bits; the remainder then tells the rest.

        .include "routine.inc"

; For i from 32 to 128: the root of i * 2^25, raised so that the line between two entries is never
; below the whole part of a root, and at most 3 above it. The last entry is 10000h.
FIRST   .set    32
        .sect   ".text:Q$$ROOTS"
        .clink
roots:
        .word   32770,33279,33779,34272,34758,35237,35710,36177,36638,37093,37542,37987
        .word   38426,38860,39289,39714,40134,40550,40962,41369,41773,42173,42569,42961
        .word   43350,43735,44117,44496,44871,45243,45613,45979,46343,46703,47061,47416
        .word   47769,48119,48466,48811,49153,49494,49831,50167,50500,50831,51160,51487
        .word   51812,52135,52456,52775,53092,53407,53720,54031,54341,54649,54955,55259
        .word   55562,55863,56163,56461,56757,57052,57345,57637,57927,58216,58504,58790
        .word   59075,59358,59640,59921,60200,60478,60755,61030,61305,61578,61849,62120
        .word   62390,62658,62925,63191,63456,63720,63983,64244,64505,64765,65023,65281
        .word   0

; For a long from 2^30 on whose high word is at AR1: leaves its root in the high half of ACC.
estimate .macro
        LACC    *,7
        SACL    *
        LT      *
        SACH    *
        LACL    *
        ADD     #roots-FIRST
        TBLR    *+
        ADD     #1
        TBLR    *
        LACL    *-
        SUBS    *+
        SACL    *
        MPYU    *-
        LACC    *,16
        APAC
        .endm

        routine _q_isqrt
        CLRC    SXM
        arguments 1
        LACC    *-,16
        ADDS    *,AR2
        LAR     AR2,#30
        BCND    large_or_zero,LEQ
shift:  RPT     #14
        NORM    *-
        .loopbound 3
        BCND    shift,NTC
        MAR     *,AR1
        SAR     AR2,*
        BIT     *,15
        BCND    even,NTC
        SFL
even:   SACH    *
        estimate
        SACH    *+
        SAR     AR2,*
        LACC    *,15
        SACH    *
        LT      *-
        LACT    *
        SACH    *,1
        LAR     AR2,*
        LT      *
        MPYU    *,AR5
        LACL    *+
        ADD     *,16,AR1
        SPAC
        BCND    found,GEQ
        .loopbound 4
lower:  MAR     *,AR2                   ; ACC is the operand less the square of AR2
        MAR     *-,AR1
        SAR     AR2,*
        ADD     *,1
        ADD     #1
        BCND    lower,LT
found:  LACL    *
        RET
large_or_zero:
        MAR     *,AR1
        BCND    even,LT
        RET

; long __iq_sqrt(int 31 - bits, long a)
        routine ___iq_sqrt
        MAR     *-
        LAR     AR2,*-
        LACC    *-,16
        ADDS    *
        ADRK    #3
        BCND    no_root,LEQ
        MAR     *,AR2

; The root of ACC * 2^(31 - AR2), rounded, and right to 27 bits. ACC is positive, and AR2 is current
; and at least 1. With s the estimate, the root of n is nearly s + (n - s^2) / 2 s.
normalize:
        RPT     #11
        NORM    *+
        .loopbound 3
        BCND    normalize,NTC
        MAR     *,AR1
        CLRC    SXM
        entry   L$$ROOT                 ; bit 30 leads, AR1 is current, and SXM is 0
        SAR     AR2,*
        BIT     *,15
        SFR
        BCND    halved,NTC
        SFR
halved: SACL    *+
        SACH    *+
        SACH    *,2
        estimate
        SFR
        SACH    *
        SQRA    *
        SAR     AR2,*
        LACC    *,15
        SACH    *
        PSHD    *-                      ; how far to shift at the end
        LACC    *-,16
        ADDS    *
        SPAC
        MPY     #1
        SPL     *+
        BCND    above,GT
        NEG
        SACL    *
        LACC    *-,14
        RPT     #15
        SUBC    *
        AND     #0FFFFh
        NEG
        B       fraction
above:  SACL    *
        LACC    *-,14
        SUB     #1                      ; keeps the root below 8000h
        RPT     #15
        SUBC    *
        AND     #0FFFFh
fraction:
        ADD     *,15
        SFL
        SFL
        POPD    *
        .loopbound 32
        RPT     *
        SFR
        SPLK    #0,*
        ADDC    *
        RET
no_root: LACL   #0
        RET
