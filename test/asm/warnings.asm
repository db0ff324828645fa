; What TI's assembler accepts, though it is probably not what was meant.
; RUN: c2xx-as --warn-pipeline %s -o %t.obj 2>&1 | grep -E '^[^ ]+: warning' | FileCheck %s --implicit-check-not=warning:
; RUN: c2xx-as -w %s -o %t.obj 2>&1 | count 0
nop                             ; CHECK: :[[#@LINE]]:1: warning: 'nop' in column 1 is a label
nop                             ; CHECK: :[[#@LINE]]:1: warning: 'nop' in column 1 is a label
        LACC    #1 load one     ; CHECK: :[[#@LINE]]:20: warning: this is taken as a comment
        LACC    #1 // load one  ; CHECK: :[[#@LINE]]:20: warning: this is taken as a comment
        SPLK    #10000h,*       ; CHECK: :[[#@LINE]]:17: warning: 65536 (010000h) does not fit in 16 bits
        RPT     #3
        ADD     #1              ; CHECK: :[[#@LINE]]:9: warning: this form of ADD cannot be repeated
        NORM    *+
        SFL
        SACH    *               ; CHECK: :[[#@LINE]]:9: warning: the two words after NORM
        SACH    *
        .wmsg   "mind this"     ; CHECK: :[[#@LINE]]:9: warning: mind this
