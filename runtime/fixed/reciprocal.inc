; The reciprocal of a normalized long B, from 2^30 up to 2^31: R = 2^62 / B, right to 29 bits.
;
; SUBC by the high word gives r, which is too small by a part e of at most 2^-13. Then
; R = r (1 + e + e^2).

; B is in ACC. AR5 is current, at two free words, and ends at the second, with R in them and in ACC.
; SXM is 0.
reciprocal .macro
        SACL    *+
        SACH    *
        LACC    #7FFEh,15
        RPT     #15
        SUBC    *
        SACL    *
        LT      *-
        MPYU    *
        SPAC
        ROR
        SACH    *                       ; e * 2^29
        LT      *
        MPYU    *,AR1
        SPH     *
        ADD     *,3,AR5
        SACH    *+
        LT      *-
        MPYU    *
        SPL     *,AR1
        SPH     *,AR5
        LACC    *,3
        SACH    *
        LACL    *+
        ADD     *-,16,AR1
        ADD     *,3,AR5
        SACL    *+
        SACH    *
        .endm
