; A vector, words on both sides of the byte address 10000h, and a word of data space.
        .global start
        .sect   "vectors"
start:  B       1234h
        .sect   "table"
        .eval   0,i
        .loop   40
        .word   0A000h + i * 3
        .eval   i+1,i
        .endloop
        .sect   "values"
        .word   0BEEFh
