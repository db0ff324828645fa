; Sections with their flags, and the space that .bss and .usect reserve in them.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -h -t -n -s %t.obj | FileCheck %s
; CHECK:      .text 0 {{.*}} text{{$}}
; CHECK-NEXT: .data 0 {{.*}} data{{$}}
; CHECK-NEXT: .bss 168 {{.*}} bss blocked{{$}}
; CHECK-NEXT: .text:_a_long_name 5 {{.*}} text clink align=4{{$}}
; CHECK-NEXT: .bss:_buffer 80 {{.*}} bss blocked clink align=64{{$}}
; CHECK-NEXT: table 129 {{.*}} data blocked align=128{{$}}
; CHECK-NEXT: moved 2 {{.*}} data{{$}}

; CHECK:      0000 static .bss _most
; CHECK-NEXT: 0080 static .bss _would_cross
; CHECK-NEXT: 0064 static .bss _fills_gap
; CHECK-NEXT: 0040 static .bss:_buffer _aligned
; CHECK-NEXT: 0000 load-label moved loaded
; CHECK-NEXT: 0300 static (absolute) _runs

; CHECK:      zero .bss:_buffer ; "verbatim{{$}}
; CHECK:      0000: be00 8b00 8b00 8b00 ef00
; CHECK:      Contents of moved:
; CHECK-NEXT: 0000: 7980 0300
        .bss    _most,100
        .bss    _would_cross,40,1
        .bss    _fills_gap,28
        .sect   ".text:_a_long_name"
        .clink
        ABS
        .clink  ".bss:_buffer"
        .usect  ".bss:_buffer",1
_aligned .usect ".bss:_buffer",16,1,64
        .align  4
        RET
        .sect   table
        .sblock table
        .word   1
        .align
        .word   2
        .asect  "moved",300h
        .label  loaded
_runs:  B       _runs
        .note   zero .bss:_buffer ; "verbatim
