; The root's parent is a word that stays 0.
        .include "../reference.inc"
        word    at,1
        shared  _count,1
        word    zero,1
        shared  _heap,32

        kernel
        LDP     #at
        MAR     *-,AR3
        LACL    _count
        ADD     #1
        SACL    _count
        ADD     #_heap-1
        SACL    at
loop:   LAR     AR2,at
        LACC    at,15
        ADD     #_heap-1,15
        SACH    at
        LAR     AR3,at
        LACL    *,AR2
        SACL    *,0,AR1
        SUBS    *,AR3
        BCND    loop,GT
        MAR     *,AR1
        LACL    *+,AR2
        SACL    *,0,AR1
        RET
