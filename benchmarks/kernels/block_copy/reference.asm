        .include "../reference.inc"

N       .set    64

        shared  _from,N
        shared  _to,N

        kernel
        LAR     AR2,#_to
        MAR     *,AR2
        RPT     #N-1
        BLDD    #_from,*+
        MAR     *,AR1
        RET
