; Data that macros of TI's headers name in TI-built objects. The library itself uses none of it.
; The bits of __ctypes_ and the size of TI's FILE are from memory, and unverified.

; Starts `words` of variable with the name `name`, whose value follows as .word lines.
variable .macro name, words
name    .usect  ".bss::name:",words
        .clink  ".bss::name:"
        .def    name
        .sect   ".cinit::name:"
        .word   words, name
        .endm

; `count` characters of one class.
class   .macro  bits, count
        .loop   count
        .word   bits
        .endloop
        .endm

UPPER   .set    01h
LOWER   .set    02h
DIGIT   .set    04h
SPACE   .set    08h
PUNCT   .set    10h
CONTROL .set    20h
HEX     .set    40h
BLANK   .set    80h

        variable __ctypes_, 257
        class   0, 1                    ; EOF
        class   CONTROL, 9
        class   CONTROL|SPACE, 5
        class   CONTROL, 18
        class   SPACE|BLANK, 1
        class   PUNCT, 15
        class   DIGIT|HEX, 10
        class   PUNCT, 7
        class   UPPER|HEX, 6
        class   UPPER, 20
        class   PUNCT, 6
        class   LOWER|HEX, 6
        class   LOWER, 20
        class   PUNCT, 4
        class   CONTROL, 1
        class   0, 128

; TI's stdin, stdout and stderr are the first elements of __ftable. Each starts with a stream of
; ours (libc/stream.h): a descriptor, and whether it reads (1) or writes (2).
TI_FILE_WORDS .set 7

stream  .macro  descriptor, state
        .word   descriptor, state
        class   0, TI_FILE_WORDS-2
        .endm

        variable __ftable, 3*TI_FILE_WORDS
        stream  0, 1
        stream  1, 2
        stream  2, 2

; The buffer in which TI's debugger looks for requests. Ours are made on the stack, so it is empty.
        variable __CIOBUF_, 1
        .word   0
