; Signal processing in reference assembly; see dsp.h.

CHANNELS .set   16
POINTS  .set    16
RESULTS .set    70A8h

        .def    _dsp_store, _dsp_levels, _dsp_product

trial   .usect  ".bss:daram:dsp",4,1
root    .set    trial+1                 ; where DMOV puts the trial
square  .set    trial+2

        .sect   ".text:_dsp_store"
_dsp_store:
        MAR     *-
        LAR     AR2,*+
        SAR     AR0,*+
        SPLK    #2048,*
        LAR     AR0,#POINTS
        LDP     #RESULTS >> 7
        CLRC    SXM
        .eval   0,channel
        .loop   CHANNELS
        LACC    RESULTS+channel,12
        SUB     *,16,AR2
        SACH    *0+,AR1
        .eval   channel+1,channel
        .endloop
        MAR     *-
        LAR     AR0,*
        RET

        .sect   ".text:_dsp_levels"
_dsp_levels:
        MAR     *-
        LAR     AR2,*-                  ; the samples
        LAR     AR3,*,AR2               ; the levels
        LAR     AR4,#CHANNELS-1
        LDP     #trial
        SETC    SXM
next:   LACL    #0
        SACL    root
        RPT     #POINTS-1
        ADD     *+,12
        SBRK    #POINTS
        MAR     *,AR3
        SACH    trial                   ; the mean
        SACH    *,4                     ; the sum
        LT      trial
        MPY     *+,AR2
        PAC
        NEG
        MPY     #0
        RPT     #POINTS-1
        SQRA    *+
        APAC
        SACL    square
        SACH    square+1

; Each bit of the root is kept if the square stays small enough.
        .eval   1 << 12,weight
        .loop   13
        LACL    root
        ADD     #weight
        SACL    trial
        SQRA    trial
        PAC
        SUBS    square
        SUB     square+1,16
        BCND    $+3,GT
        DMOV    trial
        .eval   weight >> 1,weight
        .endloop

        MAR     *,AR3
        LACL    root
        SACL    *+,AR4
        BANZ    next,*-,AR2
        MAR     *,AR1
        ADRK    #2
        RET

        .sect   ".text:_dsp_product"
_dsp_product:
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*,AR2
        LT      *+,AR3
        MPY     *+,AR2
        LTP     *+,AR3
        .loop   POINTS-2
        MPY     *+,AR2
        LTA     *+,AR3
        .endloop
        MPY     *,AR1
        APAC
        ADRK    #2
        RET
