; F$$MULA: a * b. The 48-bit product of the significands is made from four of 16 bits by 16.

        .include "float/frame.inc"
        .ref    F$$PACK, F$$UNUSUAL

        routine F$$MULA
        unpack_operands
        CC      F$$UNUSUAL,LEQ
        MAR     *-
        ADDS    *
        SUB     #BIAS
        SACL    *+,AR2
        MAR     *-
        LT      *+
        MAR     *+
        MPYU    *+,AR1                  ; b low * a low
        SPL     *
        LACL    *
        ADD     #0FFFFh
        SACH    *+                      ; 1 if any of the lowest 16 bits is set
        SPH     *
        LACL    *,AR2
        MPYU    *                       ; b low * a high
        LTA     *-
        MAR     *-
        MPY     *                       ; a high * b high
        LT      *+,AR1
        SPL     *
        ADD     *-,16,AR2
        MPYU    *,AR1                   ; b high * a low
        APAC
        OR      *-
        pack_product
