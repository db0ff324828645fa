; One branch of a condition is assembled; the others may hold anything.
; RUN: c2xx-as %s -DBOARD=1 -o %t.obj && c2xx-objdump -s %t.obj | FileCheck %s -DWORDS=0001
; RUN: c2xx-as %s -DBOARD=2 -o %t.obj && c2xx-objdump -s %t.obj | FileCheck %s -DWORDS=0002
; RUN: not c2xx-as %s -DBOARD=3 -o %t.obj 2>&1 | FileCheck %s --check-prefix=OTHER
; CHECK: 0000: [[WORDS]] 0009{{$}}
        .asg    2,SECOND
        .if     BOARD = 1
        .word   1
        .elseif BOARD == SECOND
        .if     0
        it's not even "assembly
        .if     undefined
        .else
        .word   7
        .endif
        .else
        .word   2
        .endif
        .else
; OTHER: conditions.asm:[[#@LINE+1]]:9: error: this board isn't known, sorry{{$}}
        .emsg   this board isn't known, sorry
        .endif
        .word   9
        .end
        nothing after the end is read
