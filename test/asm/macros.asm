; Parameters, local variables and labels, recursion, and macros that define macros.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -s -t %t.obj | FileCheck %s
; CHECK: global code:_wait _wait
pair    .macro  a,b
! dropped on expansion
        .if     $symlen(b) = 0
        .word   a
        .mexit
        .endif
        .word   a,b
        .endm
b       .set    7

; A missing argument is empty, extra ones join the last, and none is mistaken for a parameter.
; CHECK-LABEL: Contents of arguments:
; CHECK-NEXT: 0000: 0001 0001 0002 0003 0007 002c 0004 0005
; CHECK-NEXT: 0008: 0006 0009{{$}}
        .sect   "arguments"
        pair    1
        pair    1, 2, 3         ; a comment, with a comma
        pair    b,','
        pair    "4,5",6
        PAIR    9

count   .macro  n
        .var    less
        .if     n > 0
        .eval   n-1,less
        count   less
        .word   n
        .endif
        .endm
; CHECK-LABEL: Contents of recursion:
; CHECK-NEXT: 0000: 0001 0002 0003{{$}}
        .sect   "recursion"
        count   3

jump    .macro  target
        B       target
        .endm
skip    .macro
        jump    over?
over?   .endm
; CHECK-LABEL: Contents of unique:
; CHECK-NEXT: 0000: 7980 0002 7980 0004{{$}}
        .sect   "unique"
        skip
        skip

routine .macro  name
        .sect   "code:_:name:"
        .global _:name:
_:name:
inner   .macro
        IDLE
        .endm
        .endm
; CHECK-LABEL: Contents of code:_wait:
; CHECK-NEXT: 0000: be22{{$}}
        routine wait
        inner
