; The liberties that TI's assembler allows in operands.
; RUN: c2xx-as %s -o %t.obj 2>&1 | count 0
; RUN: c2xx-objdump -d %t.obj | FileCheck %s
SP      .set    AR1
C       .set    3
        .mmregs
        LAC     * ,AR2          ; CHECK:      LACC *,0,AR2
        LACC    *+,SP           ; CHECK-NEXT: LACC *+,0,AR1
        SACL    *-,,FP          ; CHECK-NEXT: SACL *-,0,AR0
        LACC    *,2,3           ; CHECK-NEXT: LACC *,2,AR3
        LT      *br0+ , 4       ; CHECK-NEXT: LT *BR0+,AR4
        LAR     5,#C            ; CHECK-NEXT: LAR AR5,#3
        CALL    0,SP            ; CHECK-NEXT: CALL 00h,*,AR1
        BANZ    0,AR3           ; CHECK-NEXT: BANZ 00h,*-,AR3
        BCND    C,C             ; CHECK-NEXT: BCND 03h,C
        BZ      0,*             ; CHECK-NEXT: BCND 00h,EQ
        BIOZ    0,*+            ; CHECK-NEXT: MAR *+
                                ; CHECK-NEXT: BCND 00h,BIO
        CMPR    GT              ; CHECK-NEXT: CMPR 2
        SACL    IFR             ; CHECK-NEXT: SACL 06h
        SACL    7418h           ; CHECK-NEXT: SACL 18h
        LDP     #7418h >> 7     ; CHECK-NEXT: LDP #0E8h
        OUT     *,PA5           ; CHECK-NEXT: OUT *,05h
        IN      *,PA0           ; CHECK-NEXT: IN *,100h
        BLKP    5,*+            ; CHECK-NEXT: BLPD #05h,*+
        AND     #~8000h         ; CHECK-NEXT: AND #7FFFh
        NORM                    ; CHECK-NEXT: NORM *+
        .port
        NORM    *-              ; CHECK-NEXT: NORM *-
                                ; CHECK-NEXT: NOP
                                ; CHECK-NEXT: NOP
        DINT                    ; CHECK-NEXT: SETC INTM
FP      .set    AR0
PA0     .set    100h
