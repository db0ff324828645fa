        .include "../reference.inc"
        shared  _tasks,18

tick    .macro  n
        LACL    _tasks+3*n
        SUB     #1
        SACL    _tasks+3*n
        BCND    due:n:,EQ
next:n:
        .endm

run     .macro  n
due:n:
        LACL    _tasks+3*n+1
        SACL    _tasks+3*n
        LACL    _tasks+3*n+2
        CALA
        LDP     #_tasks
        B       next:n:
        .endm

        kernel
        POPD    *+
        LDP     #_tasks
        tick    0
        tick    1
        tick    2
        tick    3
        tick    4
        tick    5
        MAR     *-
        PSHD    *
        RET
        run     0
        run     1
        run     2
        run     3
        run     4
        run     5
