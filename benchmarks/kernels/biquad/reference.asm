        .include "../reference.inc"

        shared  _b0,1
        shared  _b1,1
        shared  _b2,1
        shared  _a1,1
        shared  _a2,1
        shared  _input,1                ; LTD moves each word to the next
        private in1,1
        private in2,1
        shared  _output,1
        private out1,1
        private out2,1

        kernel
        LDP     #_input
        LT      in2
        MPY     _b2
        LTP     out2
        MPY     _a2
        LTD     in1
        MPY     _b1
        LTD     out1
        MPY     _a1
        LTD     _input
        MPY     _b0
        APAC
        SACH    out1,2
        SACH    _output,2
        RET
