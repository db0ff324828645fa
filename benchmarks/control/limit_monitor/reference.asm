        .include "../reference.inc"
        shared  _channels,24
        word    tripped,1

watch   .macro  n
        LACC    *
        SUB     _channels+3*n
        BCND    low:n:,LT
        LACC    _channels+3*n+1
        SUB     *+
        BCND    high:n:,LT
        SACH    _channels+3*n+2
next:n:
        .endm

strike  .macro  n
low:n:
        MAR     *+
high:n:
        LACL    _channels+3*n+2
        SUB     #3
        BCND    trip?,GEQ
        ADD     #4
        SACL    _channels+3*n+2
        B       next:n:
trip?:  LACL    #1<<n
        OR      tripped
        SACL    tripped
        B       next:n:
        .endm

        kernel
        LDP     #tripped
        MAR     *-
        LAR     AR2,*+,AR2
        SETC    SXM
        SPLK    #0,tripped
        .eval   0,i
        .loop   8
        watch   i
        .eval   i+1,i
        .endloop
        LACL    tripped
        MAR     *,AR1
        RET
        .eval   0,i
        .loop   8
        strike  i
        .eval   i+1,i
        .endloop
