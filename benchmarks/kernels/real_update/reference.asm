        .include "../reference.inc"

        shared  _a,1
        shared  _b,1
        shared  _c,1
        shared  _d,1

        kernel
        LDP     #_a
        LT      _a
        MPY     _b
        PAC
        ADD     _c
        SACL    _d
        RET
