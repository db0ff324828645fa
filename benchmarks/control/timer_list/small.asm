        .include "../reference.inc"
        kernel
        MAR     *-
        LAR     AR2,*+
        SPLK    #0,*,AR2
        B       test
loop:   LACL    *
        BCND    store,EQ
        SUB     #1
        BCND    store,NEQ
        ADRK    #2
        LACL    *-,AR1
        OR      *
        SACL    *,0,AR2
        LACL    *-
store:  SACL    *-
        LAR     AR2,*
test:   BANZ    loop,*+
        MAR     *,AR1
        LACL    *
        RET
