; AR2 is the link, AR3 the task that it leads to, and AR4 the new task.
        .include "../reference.inc"

        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR4,*+
        SETC    SXM
        B       test,*+,AR2
loop:   MAR     *+
        LACC    *-,0,AR3
        SUB     *,0,AR2
        BCND    done,LT
        LAR     AR2,*
test:   LAR     AR3,*,AR3
        BANZ    loop,*+,AR4
        MAR     *,AR2
done:   LACL    *,AR4
        SACL    *,0,AR2
        SAR     AR4,*,AR1
        RET
