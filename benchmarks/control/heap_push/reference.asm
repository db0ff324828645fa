; The root's parent is a word that stays 0.
        .include "../reference.inc"
        word    at,1
        shared  _count,1
        word    zero,1
        shared  _heap,32

; Copies the parent down, and leaves by how much it exceeds the key.
rise    .macro  child,parent
        LACC    at,15
        ADD     #_heap-1,15
        SACH    at
        LAR     parent,at
        LACL    *,child
        SACL    *,0,AR1
        .endm

        kernel
        LDP     #at
        MAR     *-,AR3
        LACL    _count
        ADD     #1
        SACL    _count
        ADD     #_heap-1
        SACL    at
        LAR     AR2,at
loop:   rise    AR2,AR3
        SUBS    *,AR2
        BCND    done,LEQ
        rise    AR3,AR2
        SUBS    *,AR3
        BCND    loop,GT
done:   NEG
        ADDS    *
        SACL    *,0,AR1
        MAR     *+
        RET
