; Structures name offsets, and take no memory.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -s -r %t.obj | FileCheck %s
point   .struct
x       .word
y       .long
POINT   .endstruct

shape   .struct
name    .string 5
corners .tag    point,2
red     .field  6
green   .field  6
blue    .field  6
        .endstruct

        .struct 10
first   .int    2
second  .float
        .endstruct

; CHECK: 0007 RELWORD .bss+5
; CHECK: 0008 RELWORD outside+1
; CHECK: 0000: 0001 0003 0004 0009 000a 000b 000c 0005
        .word   point.y,POINT,shape.corners.y,shape.green,shape.blue,shape,second
        .word   square.corners.y,outside.y
        .bss    pad,1
        .bss    square,shape
square  .tag    shape
        .ref    outside
outside .tag    point
