; The bounds are addresses.
        .include "../reference.inc"
        word    base,1
        word    low,1
        word    middle,1
        word    high,1

        kernel
        MAR     *-
        LDP     #base
        LAR     AR2,*
        LACL    *-
        SACL    base
        ADDS    *-,AR2
        SACL    high
right:  SAR     AR2,low
        LACL    high
        SUBS    low
        BCND    none,EQ
loop:   SFR
        ADDS    low
        SACL    middle
        LAR     AR2,middle
        LACL    *+,AR1
        SUBS    *,AR2
        BCND    right,LT
        BCND    found,EQ
        LACL    middle
        SACL    high
        SUBS    low
        BCND    loop,GT
none:   CMPL
leave:  MAR     *,AR1
        ADRK    #3
        RET
found:  LACL    middle
        SUBS    base
        .if     FAST
        MAR     *,AR1
        ADRK    #3
        RET
        .else
        B       leave
        .endif
