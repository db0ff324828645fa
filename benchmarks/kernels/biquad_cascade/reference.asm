        .include "../reference.inc"

N       .set    4
A1      .set    0
A2      .set    1
B2      .set    2
B1      .set    3
B0      .set    4

        shared  _sections,5*N
        shared  _input,1
        shared  _output,1
        private state,3*N+2

        kernel
        LDP     #_input
        LACC    _input,14
        .if     FAST
; A section's state is w, w1 and w2.
        LT      state+1
        .eval   0,i
        .loop   N
        MPY     _sections+5*i+A1
        LTA     state+3*i+2
        MPY     _sections+5*i+A2
        MPYA    _sections+5*i+B2
        SACH    state+3*i,2
        LACL    #0
        LTD     state+3*i+1
        MPY     _sections+5*i+B1
        LTD     state+3*i
        MPY     _sections+5*i+B0
        LTA     state+3*i+4
        SACH    _output,2
        .eval   i+1,i
        .break  i == N
        LACC    _output,14
        .endloop
        .else
; A section's state is w1 and w2.
        LAR     AR2,#_sections
        LAR     AR3,#state
        LAR     AR4,#N-1
        MAR     *,AR3
next    LT      *+,AR2
        MPY     *+,AR3
        LTA     *-,AR2
        MPY     *+
        MPYA    *+,AR3
        LT      *
        DMOV    *
        SACH    *,2,AR2
        PAC
        MPY     *+,AR3
        LTA     *+
        MAR     *+,AR2
        MPY     *+,AR4
        APAC
        SACH    _output,2
        LACC    _output,14
        BANZ    next,*-,AR3
        MAR     *,AR1
        .endif
        RET
