; A binary search for the exponent, which lies from low to high. ACC is x less the bias.
        .include "../reference.inc"
search  .macro  low,high,bias
        .var    middle,below,bound
        .if     low < high
        .eval   (low+high+1)/2,middle
        .eval   middle-1,below
        .eval   1<<middle,bound
        .if     bound > bias
        SUB     #bound-bias
        .else
        ADD     #bias-bound
        .endif
        BCND    less?,LT
        search  middle,high,bound
less?:  search  low,below,bound
        .elseif low == 0
        MAR     *+
        LACL    #0
        RET
        .elseif low <= 8
        LACC    *+,8-low
        ADD     #(low-1)<<8
        RET
        .else
        .if     low == 15
        CLRC    SXM
        .endif
        LACC    *,24-low
        SACH    *
        LACL    *+
        ADD     #(low-1)<<8
        RET
        .endif
        .endm

        kernel
        MAR     *-
        LACL    *
        search  0,15,0
