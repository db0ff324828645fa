        .include "../reference.inc"
        kernel
        MAR     *-
        LAR     AR2,*-
        LAR     AR3,*+
        SPLK    #0FFFFh,*,AR3
        B       test
loop:   LACC    *,8
        SACL    *+
        SACH    *
        LACL    *,AR2
        XOR     *+,AR1
        AND     #255
        ADD     #table
        TBLR    *
        LACL    *-
        XOR     *
        SACL    *,0,AR3
test:   BANZ    loop,*-,AR1
        LACL    *+
        RET
        .include "table.inc"
