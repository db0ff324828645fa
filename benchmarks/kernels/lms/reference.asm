        .include "../reference.inc"

TAPS    .set    16
RATE    .set    3277

        shared  _desired,1
        shared  _output,1
        shared  _input,1                ; LTD moves it into the delay line
        private delay,TAPS
        private weights,TAPS
        private step,1

; From the sum in ACC and P, to the step in T.
adapt   .macro
        APAC
        SACH    _output
        LACL    _desired
        SUB     _output
        SACL    step
        LT      step
        MPY     #RATE
        SPH     step
        LT      step
        .endm

        kernel
        LDP     #_input
        SPM     1
        .if     FAST
        LTD     delay+TAPS-2
        LACL    #0
        MPY     weights+TAPS-1
        .eval   TAPS-2,i
        .loop   TAPS-1
        LTD     delay+i-1
        MPY     weights+i
        .eval   i-1,i
        .endloop
        adapt
        MPY     delay
        .eval   0,i
        .loop   TAPS
        ZALR    weights+i
        MPYA    delay+i+1
        SACH    weights+i
        .eval   i+1,i
        .endloop
        .else
        LAR     AR2,#delay+TAPS-2
        LAR     AR3,#weights+TAPS-1
        LAR     AR4,#TAPS-1
        LACL    #0
        MPY     #0
        MAR     *,AR2
filter  LTD     *-,AR3
        MPY     *-,AR4
        BANZ    filter,*-,AR2
        adapt
        ADRK    #2
        LAR     AR4,#TAPS-1
update  MPY     *+,AR3
        MAR     *+
        ZALR    *
        APAC
        SACH    *,AR4
        BANZ    update,*-,AR2
        MAR     *,AR1
        .endif
        SPM     0
        RET
