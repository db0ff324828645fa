        .include "../reference.inc"

TAPS    .set    32

        private result,1
        private delay,TAPS+1            ; MACD writes one word past the end

        kernel
        MAR     *-
        BLDD    *+,#delay,AR2
        LAR     AR2,#delay+TAPS-1
        LACL    #0
        MPY     #0
        RPT     #TAPS-1
        MACD    taps,*-
        APAC
        SACH    *,1
        SETC    SXM
        LACC    *,AR1
        RET

; The oldest sample's first.
taps    .word   53,35,3,-40,-87,-131,-159,-162
        .word   -129,-57,51,182,315,421,466,423
        .word   272,12,-334,-717,-1064,-1286,-1294,-1017
        .word   -425,451,1509,2572,3404,3747,3369,2120
