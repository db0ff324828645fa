; float NAME(float x, float *cosine), which the compiler calls in place of `sine` and `cosine` of the
; same x. If the program has its own of either, both are called.

        .include "libm/quick.inc"
        .ref    M$$BOTH, M$$OWN_COS, M$$OWN_SIN, _cos, _cosf, _sin, _sinf

both    .macro  name, sine, cosine
        routine name
        CLRC    SXM
        LACC    #sine
        XOR     #M$$OWN_SIN
        BCND    apart?,NEQ
        LACC    #cosine
        XOR     #M$$OWN_COS
        BCND    apart?,NEQ
        unless_everyday_angle apart?
        B       M$$BOTH
apart?: arguments 2
        MAR     *,AR1
        POPD    *+,AR5
        LACL    *+
        ADD     *,16,AR1
        SACL    *+
        SACH    *+
        CALL    cosine
        SBRK    #2
        SAR     AR1,*
        LAR     AR5,*,AR5
        SBRK    #4
        LAR     AR2,*+,AR2
        SACL    *+
        SACH    *,AR1
        MAR     *-
        PSHD    *
        B       sine
        .endm

        both    ___c2xx_sincos, _sin, _cos
        both    ___c2xx_sincosf, _sinf, _cosf
