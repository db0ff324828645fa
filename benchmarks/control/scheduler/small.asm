        .include "../reference.inc"
        shared  _tasks,18

        kernel
        POPD    *+
        SPLK    #_tasks,*
loop:   LAR     AR2,*+,AR2
        LACL    *
        SUB     #1
        SACL    *+
        BCND    next,NEQ
        LACL    *-
        SACL    *+
        MAR     *+
        LACL    *,AR1
        CALA
next:   MAR     *,AR1
        MAR     *-
        LACL    *
        ADD     #3
        SACL    *
        XOR     #_tasks+18
        BCND    loop,NEQ
        MAR     *-
        PSHD    *
        RET
