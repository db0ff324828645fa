; What the references share. Each is assembled twice: with -DFAST=1 for the fewest cycles, and with
; -DFAST=0 for the fewest words.
;
; A reference lays out its own data: in the order of declaration, in DARAM, and the first 128 words
; within one data page. Its caller leaves AR6 and AR7 to it.

RE      .set    0
IM      .set    1

private .macro  name,words
name    .usect  ".bss:daram:kernel",words
        .endm

; A variable that the harness reads or writes.
shared  .macro  name,words
        .def    name
        private name,words
        .endm

kernel  .macro
        .sblock ".bss:daram:kernel"
        .sect   ".text:_kernel"
        .def    _kernel
_kernel:
        .endm
