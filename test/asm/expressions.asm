; Constants, operators and their precedence. Each .word is listed with its value.
; RUN: c2xx-as %s -o %t.obj -l - | cut -c1-20 | FileCheck %s
        .word   0101b           ; CHECK:      0000 0005
        .word   17q             ; CHECK-NEXT: 000f
        .word   0Bh             ; CHECK-NEXT: 000b
        .word   0x1b            ; CHECK-NEXT: 001b
        .word   010             ; CHECK-NEXT: 000a
        .word   'a'             ; CHECK-NEXT: 0061
        .word   'a;'            ; CHECK-NEXT: 613b
        .word   ''''            ; CHECK-NEXT: 0027
        .word   1 + 2*3         ; CHECK-NEXT: 0007
        .word   1 << 2+1        ; CHECK-NEXT: 0008
        .word   8 | 6 ^ 3 & 1   ; CHECK-NEXT: 000f
        .word   1 < 2 = 1       ; CHECK-NEXT: 0001
        .word   10 - 3 - 2      ; CHECK-NEXT: 0005
        .word   -7 / 2          ; CHECK-NEXT: fffd
        .word   -7 % 2          ; CHECK-NEXT: ffff
        .word   !5 + !0         ; CHECK-NEXT: 0001
        .word   12345678h >> 16 ; CHECK-NEXT: 1234
        .word   80000000h/-1<0  ; CHECK-NEXT: 0001
        .word   1 << 32         ; CHECK-NEXT: 0000
first:  .word   last - first    ; CHECK-NEXT: 0002
        .word   $ - first       ; CHECK-NEXT: 0001
last:   .word   chained         ; CHECK-NEXT: 0006
        .word   .TMS3202XX      ; CHECK-NEXT: 0001
chained .set    later + 1
later   .set    latest * 5
latest  .set    last > first
