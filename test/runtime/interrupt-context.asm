; I$$REST takes TI's 22-word frame, built here by hand with another value in each place. The code
; that it resumes calls I$$SAVE, which must write the same frame again.
; RUN: c2xx-cc --device=flat %s -o %t.out && c2xx-sim %t.out

        .def    _main
        .ref    I$$SAVE, I$$REST, __stack, C$$EXIT

SAVED   .set    21                      ; all but the skipped word
START   .set    __stack+10

        .text
frame:  .word   6BEEh                   ; ST1: ARB 3, TC, C, PM 2
        .word   3D23h                   ; ST0: ARP 1, OV, OVM, DP 123h
        .word   8001h, 8002h            ; ACC
        .word   8003h, 8004h            ; P
        .word   8005h                   ; T
        .word   10, 12, 13, 14, 15, 16, 17
        .word   resume, 21, 22, 23, 24, 25, 26

_main:  LAR     AR1,#START+1
        RPT     #SAVED-1
        BLPD    #frame,*+
        B       I$$REST

resume: CALL    handler                 ; as an interrupt would
after:
handler: CALL   I$$SAVE
        SAR     AR1,*
        LACL    *
        SUB     #START+1+SAVED
        BCND    failed,NEQ
        LAR     AR2,#START+15
        MAR     *,AR2
        LACL    *                       ; only the address to resume at has moved on
        SUB     #after-resume
        SACL    *,AR1
        RPT     #SAVED-1
        BLPD    #frame,*+
        LAR     AR2,#START+1
        LAR     AR3,#START+1+SAVED
        LAR     AR4,#SAVED-1
        MAR     *,AR2
compare: LACL   *+,AR3
        SUBS    *+,AR4
        BCND    failed,NEQ
        BANZ    compare,*-,AR2
        B       C$$EXIT
failed: LACL    #1
        B       C$$EXIT
