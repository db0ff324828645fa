; Kernels build a jmp_buf by hand: the address, AR1, AR0, AR6 and AR7.
; RUN: c2xx-cc --device=flat %s -o %t.out && c2xx-sim %t.out

        .def    _main
        .ref    _longjmp, __stack, C$$EXIT
        .data
buffer  .word   task, __stack+100, 10, 16, 17
        .bss    scratch,1

expect  .macro  register, value
        SAR     register,scratch
        LACL    scratch
        SUB     #value
        BCND    failed,NEQ
        .endm

        .text
_main:  SPLK    #7,*+
        SPLK    #buffer,*+
        CALL    _longjmp
task:   SUB     #7
        BCND    failed,NEQ
        LDP     #scratch
        expect  AR1, __stack+100
        expect  AR0, 10
        expect  AR6, 16
        expect  AR7, 17
        B       C$$EXIT
failed: LACL    #1
        B       C$$EXIT
