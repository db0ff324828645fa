; A constant takes the short form only if it is known by then to fit.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -d %t.obj | FileCheck %s
EARLY   .set    5
        .ref    outside
        LACK    EARLY           ; CHECK:      b905 LACL #5
        LACK    256             ; CHECK-NEXT: bf80 0100 LACC
        LACK    LATE            ; CHECK-NEXT: bf80 0005 LACC
        ADD     #EARLY          ; CHECK-NEXT: b805 ADD
        ADD     #EARLY,0        ; CHECK-NEXT: bf90 0005
        SUBK    -1              ; CHECK-NEXT: bfa0 ffff SUB
        LAR     AR2,#LATE       ; CHECK-NEXT: bf0a 0005
        LARK    AR2,outside     ; CHECK-NEXT: bf0a 0000 LAR AR2,#outside
        ADRK    LATE            ; CHECK-NEXT: 7805 ADRK
        LACC    0,SIXTEEN       ; CHECK-NEXT: 6a00 LACC 00h,16
        AND     #1,SIXTEEN      ; CHECK-NEXT: be81 0001 AND
        B       end             ; CHECK-NEXT: 7980 0014 B
end:
LATE    .set    5
SIXTEEN .set    16
