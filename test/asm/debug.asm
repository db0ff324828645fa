; The compiler's debug directives become TI's symbols and lines. Lines that inlining has brought
; from elsewhere survive the file too.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -g -l %t.obj | FileCheck %s
; CHECK:      Symbols:
; CHECK-NEXT: file (debug) one.c
; CHECK-NEXT: struct (debug) _node type=8 bits=48
; CHECK-NEXT: 0000 member (absolute) _next type=24 bits=16 tag=_node
; CHECK-NEXT: 0010 member (absolute) _later type=9 bits=32 tag=.fake0
; CHECK-NEXT: end (debug) .eos type=8 bits=48 tag=_node
; CHECK-NEXT: union (debug) .fake0
; CHECK-NEXT: end (debug) .eos
; CHECK-NEXT: 0000 global .bss _grid type=244 bits=96 [2][3]
; CHECK-NEXT: 0000 global .text:_f _f type=36 words=5
; CHECK-NEXT: 0000 function .text:_f .bf line=10 frame=2
; CHECK-NEXT: -3 argument (absolute) _a type=4 bits=16
; CHECK-NEXT: 0001 block .text:_f .bb line=3
; CHECK-NEXT: 0006 register (absolute) _r type=4
; CHECK-NEXT: 0004 block .text:_f .eb line=4
; CHECK-NEXT: 0005 function .text:_f .ef line=15
; CHECK-NEXT: file (debug) two.c
; CHECK-NEXT: 0000 static .text _g type=32 words=1

; CHECK:      _g:
; CHECK-NEXT: ; two.c:2
; CHECK:      {{^}}_f:
; CHECK-NEXT: ; one.c:11
; CHECK-NEXT: NOP
; CHECK-NEXT: ; inline.h:70000
; CHECK-NEXT: ABS
; CHECK-NEXT: ; one.c:3
; CHECK-NEXT: NEG
; CHECK-NEXT: ; other.h:8
; CHECK-NEXT: SFL
; CHECK-NEXT: ; one.c:14
; CHECK-NEXT: RET
        .file   "one.c"
        .stag   _node,48
        .member _next,0,24,8,16,_node
        .member _later,16,9,8,32,.fake0
        .eos
        .utag   .fake0,32
        .eos
        .sym    _grid,_grid,244,2,96,,2,3
        .bss    _grid,6
        .globl  _grid
        .sect   ".text:_f"
        .sym    _f,_f,36,2,0
        .globl  _f
        .func   10
_f:     .sym    _a,-3,4,9,16
        .line   2
        NOP
        .block  3
        .sym    _r,AR6,4,4,16
        .line   70000,"inline.h"
        ABS
        .line   3,"one.c"
        NEG
        .file   "other.h"
        .line   8
        SFL
        .file   "one.c"
        .endblock 4
        .line   5
        RET
        .endfunc 15,000000000H,2
        .file   "two.c"
        .text
        .sym    _g,_g,32,3,0
        .func   1
_g:     .line   2
        RET
        .endfunc 2
