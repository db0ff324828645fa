; Substitution symbols, string functions and loops.
; RUN: c2xx-as %s -o %t.obj -DCOUNT=2 -DCOUNT=1+2 '-DNEXT=*+' 2>&1 | count 0
; RUN: c2xx-objdump -s %t.obj | FileCheck %s

; CHECK-LABEL: Contents of tokens:
; CHECK-NEXT: 0000: 80a0 69a9 0005 0053 0050 0009{{$}}
        .sect   "tokens"
        .asg    AR1,SP
        .asg    "SAR FP,NEXT",save
        .asg    AR0,FP
        save
        LACL    NEXT,SP
self    .set    4
        .asg    "self+1",self
        .word   self,"SP"
        .asg    8,word
        .word   word+1

; CHECK-LABEL: Contents of functions:
; CHECK-NEXT: 0000: 0005 0000 ffff 0002 0004 0000 0001 0000
; CHECK-NEXT: 0008: 0003 0005 0004 0000 0001 0000 0001 0000
; CHECK-NEXT: 0010: 0061 0062 0061{{$}}
        .sect   "functions"
        .asg    "xabay",s
        .word   $symlen(s),$symcmp(s,"xabay"),$symcmp(s,"y,)")
        .word   $firstch(s,'a'),$lastch(s,'a'),$firstch(s,'z')
        .word   $isdefed("COUNT"),$isdefed("below")
        .word   $iscons(0FFh),$iscons(12),$iscons('a'),$iscons(s)
        .word   $isname(s),$isname("1x"),$isreg(SP),$isreg(s)
        .byte   ":s(2,COUNT):"
below   .set    1

; CHECK-LABEL: Contents of loops:
; CHECK-NEXT: 0000: 0000 0000 0001 0001 0002 0002 0010 0020
; CHECK-NEXT: 0008: 0030 0004{{$}}
        .sect   "loops"
        .eval   0,i
        .loop   COUNT
row:i:  .loop   2
        .word   i
        .endloop
        .eval   i+1,i
        .endloop
        .asg    "10h, 20h,30h",list
        .loop
        .break  $ismember(item,list) = 0
        .word   item
        .endloop
        .loop   0
        never assembled
        .endloop
        .word   row2 - row0
