; The CRC is a ^ b << 8, of the last two entries.
        .include "../reference.inc"
        word    a,1
        word    b,1
        word    h,1
        word    mask,1
        word    base,1
        kernel
        MAR     *-
        LAR     AR2,*-
        LDP     #a
        CLRC    SXM
        LACC    *,15
        SACH    h
        BIT     *+,15
        MAR     *+,AR3
        LAR     AR3,h
        SPLK    #255,mask
        SPLK    #table,base
        LACC    #0FFFFh
        BCND    odd,TC
        SACL    a
        SACH    b
        BANZ    first,*-,AR2
        MAR     *,AR1
        RET
odd:    SACL    b
        SACH    a
        B       second,*,AR2
first:  LACC    a,8
        SACH    h
        LACL    h
        XOR     b
        XOR     *+
        AND     mask
        ADDS    base
        TBLR    b
second: LACC    b,8
        SACH    h
        LACL    h
        XOR     a
        XOR     *+,AR3
        AND     mask
        ADDS    base
        TBLR    a
        BANZ    first,*-,AR2
        LACC    b,8
        AND     #0FFFFh
        XOR     a
        MAR     *,AR1
        RET
        .include "table.inc"
