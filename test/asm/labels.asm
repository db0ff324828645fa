; Names of places: with and without a colon, local ones, and which of them reach the symbol table.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -t -s %t.obj | FileCheck %s --implicit-check-not='label .text'
; RUN: c2xx-as -s %s -o %t.obj && c2xx-objdump -t %t.obj | FileCheck %s --check-prefix=KEPT
; RUN: c2xx-as -s --ignore-case %s -o %t.obj && c2xx-objdump -t %t.obj | FileCheck %s --check-prefix=UPPER
; CHECK: static .text _static$1
; CHECK: 0000: 0001 0001 0003 0003 0004 0000 0006
; KEPT: 0000 label .text plain
; KEPT-NEXT: 0001 label .text .init$0
; KEPT-NEXT: 0005 static .text _static$1
; KEPT-NEXT: 0006 label .text b
; UPPER: label .text PLAIN
* a comment in column 1
plain   .word   $1
.init$0:
$1      .word   $1
        .newblock
        .word   $1
$1:     .word   $1
        .text
$1      .word   $1
   _static$1: .word plain
b       .word   b
