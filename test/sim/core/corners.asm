; Behaviour that is not known for this chip is a warning, or with --check=corners a fault.
; RUN: %link %s && c2xx-sim %t.out 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: not c2xx-sim --check=corners %t.out 2>&1 | FileCheck %s --check-prefix=FAULT
; RUN: c2xx-sim --quiet %t.out 2>&1 | count 0
; FAULT: error: the result of SUBC
        .include "start.inc"
_main:  SPLK    #8000h,60h
        LACC    60h,16
        SUBC    60h
; CHECK: warning: the result of SUBC is not known for a negative ACC
        LACL    #1
        CLRC    SXM
        SUBC    60h
        SETC    SXM
; CHECK: warning: the result of SUBC is not known for a divisor from 8000h
        DMOV    *
; CHECK: warning: whether DMOV, LTD and MACD move a word in SARAM is not known
        RPT     60h
        NOP
; CHECK: warning: whether RPT can count past 255
        RPT     #1
        ADD     #1
; CHECK: warning: this instruction cannot be repeated
        SETC    OVM
        LACC    60h,16
        ADD     60h,16
        ADD     60h,16
        SACH    61h             ; the high half is certain
        LACC    60h,16
        ADD     60h,16
        SACL    61h
; CHECK: warning: the low half of ACC is not known
        SUB     #1
        ROL
; CHECK: warning: the carry is not known
        CLRC    OVM
        RETC    NOV
; CHECK: warning: whether CC, RETC, or a BCND that fails on another condition clears OV
        MAR     *,AR2
        NORM    *+
        NOP
        NOP
        NORM    *+
        NOP
        MAR     *,AR1
; CHECK: warning: NORM updates its AR late
        SST     #0,*,AR1
; CHECK: warning: which ARP an SST stores
        LACL    #0
        RET
