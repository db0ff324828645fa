        .include "../reference.inc"

N       .set    8

        shared  _b,N*N
        shared  _a,N*N
        shared  _c,N*N

; All terms of column j but the first, whose product is in P. The row of a is walked forward and
; backward in turn, so AR2 is never rewound and T serves two columns.
column  .macro  j,first,way,onward,back
        .var    k
        .eval   first+way,k
        LTP     onward
        .loop   N-3
        MPY     _b+k*N+j
        LTA     onward
        .eval   k+way,k
        .endloop
        MPY     _b+k*N+j
        LTA     back,AR3
        MPY     _b+(k+way)*N+j
        .endm

        kernel
        .if     FAST
        LDP     #_b
        LAR     AR2,#_a
        LAR     AR3,#_c
        LAR     AR4,#N-1
        MAR     *,AR2
row     LT      *+
        MPY     _b
        .eval   0,pair
        .loop
        column  pair,0,1,*+,*-
        MPYA    _b+(N-1)*N+pair+1
        SACL    *+,AR2
        column  pair+1,N-1,-1,*-,*+
        .eval   pair+2,pair
        .break  pair == N
        MPYA    _b+pair
        SACL    *+,AR2
        .endloop
        APAC
        SACL    *+,AR2
        ADRK    #N-1
        MAR     *,AR4
        BANZ    row,*-,AR2
        MAR     *,AR1
        .else
        LAR     AR2,#_a
        LAR     AR4,#_c
        LAR     AR7,#N-1
row     SAR     AR2,*
        LAR     AR3,#_b-N
        LAR     AR6,#N-1
cell    LAR     AR2,*,AR3
        LAR     AR5,#N-1
        LACL    #0
term    ADRK    #N
        LT      *,AR2
        MPY     *+,AR5
        APAC
        BANZ    term,*-,AR3
        SBRK    #N*N-1
        MAR     *,AR4
        SACL    *+,AR6
        BANZ    cell,*-,AR1
        MAR     *,AR7
        BANZ    row,*-,AR1
        .endif
        RET
