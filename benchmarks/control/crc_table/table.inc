; The remainder of each byte, by the polynomial 1021h.
        .sect   ".text:table"
table:
        .eval   0,byte
        .loop   256
        .eval   byte^(byte>>4),x
        .word   ((x<<12)^(x<<5)^x)&0FFFFh
        .eval   byte+1,byte
        .endloop
