; RUN: %link %s && c2xx-sim --trace-writes=- %t.out | FileCheck %s --match-full-lines
; RUN: c2xx-sim --vcd=- --vcd-signals='XF,count,*(long *)&count' %t.out | FileCheck %s --check-prefix=VCD
; RUN: c2xx-sim --profile=%t.json %t.out && grep -q '"sites"' %t.json
        .include "start.inc"
        .bss    _count,2
_main:  poke    7018h,4
        poke    _count,5
        poke    _count,5
        CLRC    XF
        poke    _count+1,1
        OUT     60h,0FFFFh
        OUT     60h,1
        SPLK    #3,4
        RET
; CHECK:      # c2xx write trace, version 1: {{.*}}
; CHECK-NEXT: 14 {{....}} data 7018 0004 SCSR1
; CHECK-NEXT: {{.*}} io ffff 0000 WSGR
; CHECK-NEXT: {{.*}} io 0001 0000 -
; CHECK-NEXT: {{.*}} data 0004 0003 IMR

; VCD:      $var wire 1 s1 XF $end
; VCD-NEXT: $var integer 16 s2 count $end
; VCD-NEXT: $var integer 32 s3
; VCD:      #525
; VCD-NEXT: b0000000000000101 s2
; VCD-NEXT: b{{0+}}101 s3
; VCD-NEXT: #650
; VCD-NEXT: 0s1
; VCD-NEXT: #800
; VCD-NEXT: b{{0+}}10000000000000101 s3
