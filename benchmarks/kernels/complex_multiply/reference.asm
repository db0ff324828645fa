        .include "../reference.inc"

        shared  _a,2
        shared  _b,2
        shared  _c,2

        kernel
        LDP     #_a
        LT      _a+RE
        MPY     _b+RE
        LTP     _a+IM
        MPY     _b+IM
        MPYS    _b+RE
        SACH    _c+RE,1
        LTP     _a+RE
        MPY     _b+IM
        APAC
        SACH    _c+IM,1
        RET
