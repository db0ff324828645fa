; Each kind of field keeps its whole addend, in every version of COFF.
; RUN: c2xx-as %s -o %t.obj && c2xx-objdump -r -t %t.obj | FileCheck %s
; RUN: c2xx-as %s --coff=1 -o %t.obj && c2xx-objdump -r -t %t.obj | FileCheck %s
; RUN: c2xx-as %s --coff=0 -o %t.obj && c2xx-objdump -r -t %t.obj | FileCheck %s
        .global far, unused, here, size
        .weak   soft, alias, absent
        .symdepend a_needed_member
        .bss    pad,3
        .bss    near,1
size    .set    12
; CHECK:      Symbols:
; CHECK-NEXT: 0000 global (undefined) far
; CHECK-NEXT: 0002 global .text here
; CHECK-NEXT: 000c global (absolute) size
; CHECK-NEXT: weak .text soft
; CHECK-NEXT: weak .text alias
; CHECK-NEXT: weak (undefined) absent
; CHECK-NEXT: global (undefined) a_needed_member
; CHECK-NEXT: load-label .text loaded
; CHECK-EMPTY:
        LDP     #far+300        ; CHECK:      0000 PARTMS9 far+0x12c
        LACC    far-2           ; CHECK-NEXT: 0001 PARTLS7 far-2
here:   LDP     #near>>7        ; CHECK-NEXT: 0002 PARTMS9 .bss+3
        SPLK    #here,near+1    ; CHECK-NEXT: 0003 PARTLS7 .bss+4
                                ; CHECK-NEXT: 0004 RELWORD .text+2
        RPT     #far-1          ; CHECK-NEXT: 0005 RELBYTE far-1
        NOP
        LACL    #far+200        ; CHECK-NEXT: 0007 RELBYTE far+0xc8
        MPY     #far-3          ; CHECK-NEXT: 0008 REL13 far-3
soft:   .word   soft+1          ; CHECK-NEXT: 0009 RELWORD soft+1
        .word   alias           ; CHECK-NEXT: 000a RELWORD alias
        .word   absent          ; CHECK-NEXT: 000b RELWORD absent
        .label  loaded
        .word   loaded+2        ; CHECK-NEXT: 000c RELWORD loaded+2
        .long   4+far           ; CHECK-NEXT: 000d RELLONG far+4
alias   .set    here
