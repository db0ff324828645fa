; RUN: %link %s && c2xx-sim --trace=- --stats=%t.json %t.out | FileCheck %s
; RUN: FileCheck %s --check-prefix=STATS < %t.json
        .include "start.inc"
_main:  poke    7018h,4
        poke    7403h,40
        poke    7407h,40
        poke    742Ch,80h
        poke    742Dh,1
        SPLK    #6,4
        poke    7408h,10C0h
        poke    7404h,1040h
; With INTM set, IDLE ends when a level is raised, and takes no interrupt.
        IDLE
; CHECK:      IDLE
; The instruction after CLRC INTM runs first, and a repeat is not broken into.
        CLRC    INTM
        RPT     #99
        NOP
; CHECK-NEXT: CLRC INTM
; CHECK-NEXT: RPT
; CHECK-COUNT-100: NOP
; The lower level wins. Taking it costs what INTR does.
; CHECK-NEXT: [[#START:]] {{.*}} (interrupt 2)
; CHECK-NEXT: [[#START + 4]] 0x0004
; CHECK-NEXT: CLRC INTM
; CHECK-NEXT: RET
; CHECK-NEXT: (interrupt 3)
        LACL    6
        RET
handler: CLRC   INTM
        RET
        .sect   "vectors"
        .loop   4
        B       handler
        .endloop
; From the first CLRC INTM to the vector: RPT, 100 passes and the interrupt's own 4 cycles.
; STATS:      "level": 2,
; STATS-NEXT: "count": 1,
; STATS-NEXT: "worst_latency_cycles": 105
; STATS:      "level": 3,
; STATS-NEXT: "count": 1,
; STATS-NEXT: "worst_latency_cycles": 118
