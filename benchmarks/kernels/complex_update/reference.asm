        .include "../reference.inc"

        shared  _a,2
        shared  _b,2
        shared  _c,2
        shared  _d,2

        kernel
        LDP     #_a
        LT      _a+RE
        MPY     _b+RE
        LACL    _c+RE
        LTA     _a+IM
        MPY     _b+IM
        MPYS    _b+RE
        SACL    _d+RE
        LACL    _c+IM
        LTA     _a+RE
        MPY     _b+IM
        APAC
        SACL    _d+IM
        RET
