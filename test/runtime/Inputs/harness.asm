; Calls ROUTINE once for each record of the file "in", and writes what it left to the file "out".
; campaign.py includes this, after setting
;   ROUTINE   its name
;   PUSHED    the words of its operands on the stack
;   POINTER   which of those is the address of `buffer`, or -1

        .def    _main, ___c2xx_nothing
        .ref    ___c2xx_host, __stack, C$$EXIT

STACK_WORDS .set 10
BASE    .set    8                       ; where the operands start, within the stack

        .bss    reader,1,1
        .bss    writer,1,1
        .bss    path,4,1

; A record of "in"
        .bss    sign_mode,1,1
        .bss    operand,2,1
        .bss    pushed,STACK_WORDS,1
IN_WORDS .set   3+STACK_WORDS

; A record of "out"
        .bss    acc,2,1
        .bss    stack_after,1,1         ; counted from the first operand
        .bss    stack,2,1               ; from there
        .bss    buffer,4,1
        .bss    cycles,2,1              ; with a constant part for the harness
        .bss    registers,8,1           ; AR0, AR2 to AR7, and the bits of ST0 that changed
OUT_WORDS .set  19

host    .macro  operation, words
        SPLK    #operation,*+
        CALL    ___c2xx_host
        SBRK    #words+1
        .endm

open    .macro  descriptor, flags
        SPLK    #flags|64,*+
        SPLK    #path,*+
        host    1, 2
        SACL    descriptor
        .endm

transfer .macro operation, descriptor, address, words
        SPLK    #words,*+
        SPLK    #address,*+
        LACL    descriptor
        SACL    *+
        host    operation, 3
        .endm

        .text
_main:  POP
        LDP     #reader
        SPLK    #'i',path
        SPLK    #'n',path+1
        open    reader, 1
        SPLK    #'o',path
        SPLK    #'u',path+1
        SPLK    #'t',path+2
        open    writer, 2|4|8

next:   LAR     AR1,#__stack+BASE
        transfer 3, reader, sign_mode, IN_WORDS
        BCND    C$$EXIT,EQ
        .if     POINTER >= 0
        SPLK    #buffer,pushed+POINTER
        .endif
        CLRC    SXM
        BIT     sign_mode,15
        BCND    timed,NTC
        SETC    SXM
timed:  host    8, 0
        SACL    cycles
        SACH    cycles+1
        LAR     AR1,#__stack+BASE+STACK_WORDS
        LAR     AR2,#__stack+BASE
        MAR     *,AR2
        RPT     #STACK_WORDS-1
        BLDD    #pushed,*+
        LAR     AR1,#__stack+BASE+PUSHED
        LAR     AR0,#0A000h
        LAR     AR2,#0A002h
        LAR     AR3,#0A003h
        LAR     AR4,#0A004h
        LAR     AR5,#0A005h
        LAR     AR6,#0A006h
        LAR     AR7,#0A007h
        LACC    operand+1,16
        ADDS    operand
        CALL    ROUTINE,*,AR1
        SST     #0,*+
        LDP     #reader
        SACL    acc
        SACH    acc+1
        SAR     AR0,registers
        SAR     AR2,registers+1
        SAR     AR3,registers+2
        SAR     AR4,registers+3
        SAR     AR5,registers+4
        SAR     AR6,registers+5
        SAR     AR7,registers+6
        SST     #0,*
        LACL    *-
        XOR     *
        SACL    registers+7
        SAR     AR1,stack_after
        LACL    stack_after
        SUB     #__stack+BASE
        SACL    stack_after
        BLDD    #__stack+BASE,stack
        BLDD    #__stack+BASE+1,stack+1
        host    8, 0
        SUBS    cycles
        SUB     cycles+1,16
        SACL    cycles
        SACH    cycles+1
        transfer 4, writer, acc, OUT_WORDS
        B       next

; Measures the harness itself.
___c2xx_nothing:
        RET
