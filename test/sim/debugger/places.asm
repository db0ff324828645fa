; Each place that .debug can name, through a partial link too.
; RUN: c2xx-as -I%S/../Inputs %s -o %t.obj && c2xx-ld -r %t.obj -o %t.r.obj && c2xx-ld %t.r.obj -o %t.out
; RUN: c2xx-sim --batch --ex='break f' --ex=run --ex='set var b = 6' --ex='stepi 5' --ex='backtrace full' \
; RUN:   --ex=finish %t.out | FileCheck %s
; CHECK: Breakpoint 1, f (a=-70000, b=5, c=7, d=9, e=<optimized out>)
; CHECK: #0 {{.*}}f (a=-70000, b=6, c=<optimized out>, d=9, e=<optimized out>)
; CHECK-NEXT: on_stack = 1
; CHECK-NEXT: in_frame = {<optimized out>, 2}
; CHECK: Value returned is $1 = 3
        .include "start.inc"
        .bss    frame,3
        .file   "f.c"
        .sym    _f,_f,36,3,0
        .func   1
_f:     .debug  "optimized",_f,0
        .debug  "result acc",_f,0
        .debug  "entry acc kept",_a,0,5,9,32
        .debug  "entry ar kept",_b,3,4,9,16
        .debug  "entry stack",_c,-1,4,9,16
        .debug  "entry memory kept",_d,frame,4,9,16
        .debug  "none",_e,0,4,9,16
        .debug  "stack",_on_stack,0,4,1,16
        .debug  "memory",_in_frame,frame+1,52,1,32,,2
        .debug  "of a later release",_g,0,4,1,16
        .line   1
        SPLK    #1,*+,AR3
        LAR     AR3,#frame
        SPLK    #0,*+
        MAR     *+
        SPLK    #2,*,AR1
        MAR     *-
        LACL    #3
        RET
        .endfunc 1
_main:  poke    frame,9
        SPLK    #7,*+
        LAR     AR3,#5
        LACC    #-4375,4
        CALL    _f
        MAR     *-
        RET
