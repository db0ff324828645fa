; What the references share. Each is assembled twice: with -DFAST=1 for the fewest cycles, and with
; -DFAST=0 for the fewest words. Where a folder has a small.asm, that is used for the second.
;
; They keep TI's convention in full, and hold for every input for which the C is defined. Arguments
; are often consumed by walking AR1 down over them, which is safe: a handler keeps the word at AR1.

; Variables lie in the order of declaration, in DARAM, and the first 128 words within one data page.
word    .macro  name,words
name    .usect  ".bss:daram:kernel",words
        .sblock ".bss:daram:kernel"
        .endm

; A variable that the check reads or writes.
shared  .macro  name,words
        .def    name
        word    name,words
        .endm

kernel  .macro
        .sect   ".text:_kernel"
        .def    _kernel
_kernel:
        .endm
