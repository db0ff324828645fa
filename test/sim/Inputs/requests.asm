; A place from which the debugger can make semihosting requests: it fills the words below AR1.
        .include "start.inc"
_main:  ADRK    #5
again:  CALL    host
        B       again
        .data
name:   .byte   "a.txt",0
new_name: .byte "sub/b.txt",0
outside: .byte  "../secret",0
linked: .byte   "link",0
through: .byte  "out/secret",0
text:   .word   4168h, 'i', 10
buffer: .word   0, 0, 0, 0
