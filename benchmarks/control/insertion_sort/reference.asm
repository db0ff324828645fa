; A new least value goes to the front at once, so the inner loop needs no bound.
        .include "../reference.inc"
        word    value,1

shift   .macro
        MAR     *-
        LACC    *+
        SACL    *-
        SUB     value
        .endm

        kernel
        MAR     *-
        LAR     AR3,*
        LAR     AR4,*-
        LACL    *+
        SUB     #2
        SACL    *
        LAR     AR5,*+
        RETC    LT
        LDP     #value
        SETC    SXM
        MAR     *,AR4
        MAR     *+
outer:  SAR     AR4,value
        LAR     AR2,value
        LACC    *+,0,AR3
        SACL    value
        SUB     *,0,AR2
        BCND    least,LT
inner:  .loop   3
        shift
        BCND    done,LEQ
        .endloop
        shift
        BCND    inner,GT
done:   MAR     *+
        LACL    value
        SACL    *,0,AR5
        BANZ    outer,*-,AR4
        MAR     *,AR1
        RET
least:  MAR     *,AR3
        LACL    *
        BLDD    #value,*
        SACL    value
        B       inner,*,AR2
