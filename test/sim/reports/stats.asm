; RUN: %link %s --device=flat
; RUN: c2xx-sim --stats=- --idle=wait --callgrind=%t.callgrind %t.out | FileCheck %s
; RUN: FileCheck %s --check-prefix=GRIND < %t.callgrind
; RUN: not c2xx-sim --idle=nothing %t.out 2>&1 | grep 'error: --idle: the program has no function nothing'
        .include "start.inc"
_main:  LACL    #2              ; 1 cycle
        CALL    _down           ; 4
        CALL    _wait           ; 4
        RET                     ; 4
_down:  RETC    EQ              ; 2, 2, 4
        SUB     #1              ; 1, 1
        CALL    _down           ; 4, 4
        RET                     ; 4, 4
_wait:  RPT     #33             ; 1
        SACL    60h             ; 34
        B       _leaf           ; 4
_leaf:  RET                     ; 4

; CHECK:      "version": 1,
; CHECK:      "ended_by": "exit",
; CHECK-NEXT: "cycles": 93,
; CHECK-NEXT: "instructions": 55,
; 93 cycles at 5 nJ, 30 fetches at 0.5 and 34 writes at 0.6.
; CHECK-NEXT: "energy_nj": 500.4,
; CHECK:      "startup_cycles": 11,
; CHECK-NEXT: "idle_cycles": 43,
; CHECK-NEXT: "cpu_load": 0.4756
; CHECK:      "hardware_stack_levels": 4,
; CHECK:      "name": "_main",
; CHECK:      "cycles": 13,
; CHECK:      "inclusive_cycles": 82,
; A recursive function is counted once.
; CHECK:      "name": "_down",
; CHECK:      "words": 5,
; CHECK-NEXT: "calls": 3,
; CHECK-NEXT: "cycles": 26,
; CHECK:      "inclusive_cycles": 26,
; CHECK:      "name": "_wait",
; CHECK:      "inclusive_cycles": 43,
; CHECK:      "name": "_leaf",
; CHECK:      "calls": 1,

; GRIND:      desc: CPU load: 47.56%
; GRIND:      events: Cycles Instructions Energy_pJ
; GRIND-NEXT: summary: 93 55 500400
; GRIND:      fn=({{.}}) main
; GRIND:      cfn=({{.}}) down
; GRIND-NEXT: calls=1
; GRIND-NEXT: 0x{{.*}} 0 26 9
