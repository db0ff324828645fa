; The directives for constants.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -s -t %t.obj | FileCheck %s
; CHECK-DAG: 0003 static reserved _last
; CHECK-DAG: 0001 static fields _inside
; CHECK-DAG: 0080 static blocked _long

; CHECK-LABEL: Contents of bytes:
; CHECK-NEXT: 0000: 0061 0022 003b 00ff 0062 ffff{{$}}
        .sect   "bytes"
        .byte   "a"";",-1
        .word   "b"
        .int    -1

; CHECK-LABEL: Contents of strings:
; CHECK-NEXT: 0000: 6162 630d 0a00 6400{{$}}
        .sect   "strings"
        .string "abc",13,10
        .string "d"

; The last float is just above a tie, and would be rounded down by way of a double.
; CHECK-LABEL: Contents of wide:
; CHECK-NEXT: 0000: 5678 1234 0000 3fc0 0000 c2c8 0000 4180
; CHECK-NEXT: 0008: 0001 3f80{{$}}
        .sect   "wide"
        .long   12345678h
        .float  1.5,-1.e2,10h,1.00000005960464477539062501

; CHECK-LABEL: Contents of fields:
; CHECK-NEXT: 0000: 2af0 5620 4321 0000 8000{{$}}
        .sect   "fields"
        .field  0ABCh,14
        .field  0Ah,5
_inside .field  0Ch,4
        .field  2,3
        .field  4321h,32
        .field  1,1

; CHECK-LABEL: Contents of reserved:
; CHECK-NEXT: 0000: 0000 0000 0000 0000{{$}}
        .sect   "reserved"
        .space  17
_last   .bes    32

; CHECK-LABEL: Contents of blocked:
; CHECK: 0080: 0001 0000{{$}}
        .sect   "blocked"
        .space  127 * 16
_long   .blong  1
