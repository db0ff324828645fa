; A stub changes no register, and takes no level of the hardware stack: main calls each phase with
; seven levels in use, and with values in ACC, AR2, DP, TC and ARP that the phase must find.
; RUN: %measure %s --map=%t.map -- --spm=overlay --spm-size=130 | FileCheck %s
; RUN: grep -F 'LOAD$$1$' %t.map
; CHECK: prediction: within 5%
; CHECK: phases: down up.
; CHECK: down: overlaid in SARAM
; CHECK: high: overlaid in B0
; CHECK: low: overlaid in B0
; CHECK: up: overlaid in SARAM
        .def    _main

_low    .usect  ".bss:_low",100
_high   .usect  ".bss:_high",100
_mark   .usect  ".bss:_mark",1

; Adds AR2 to each word of `array` 20 times, and returns ACC + _mark + 1. Leaves AR2 in _mark.
phase   .macro  name, array
        .sect   ".text::name:"
        .clink
name    BCND    wrong?,NTC
        ADD     _mark
        SAR     AR2,*+,AR1              ; through AR5
        SACL    *+
        SAR     AR2,*
        LT      *-
        MPY     #1
        LAR     AR4,#19
pass?   LAR     AR2,#array
        LAR     AR3,#99
        MAR     *,AR2
word?   LACL    *
        APAC
        SACL    *+,0,AR3
        BANZ    word?,*-,AR2
        MAR     *,AR4
        BANZ    pass?,*-,AR1
        LACL    *
        ADD     #1
wrong?  RET
        .endm

        phase   _up, _low
        phase   _down, _high
        .note   spm.function _up 1000
        .note   spm.use _up _low 4000 rw
        .note   spm.function _down 1000
        .note   spm.use _down _high 4000 rw

enter   .macro  name
        LAR     AR2,#3
        LAR     AR5,#_mark
        SETC    TC
        MAR     *,AR5
        CALL    name
        .endm

        .sect   ".text:_main"
        .note   spm.function _main 1
_main   RPT     #5
        PUSH
        LDP     #_mark
        LACL    #0
        enter   _up
        enter   _down
        enter   _down
        enter   _up
        SACL    *
        RPT     #5
        POP
        LACL    *
        SUB     #4+3*3
        CC      _check,EQ
        RET

; 0 if both arrays have come home.
        .sect   ".text:_check"
        .note   spm.function _check 1
        .note   spm.use _check _low 1 r
        .note   spm.use _check _high 1 r
_check  LDP     #_low+99
        LACL    _low+99
        LDP     #_high
        ADD     _high
        SUB     #2*2*20*3
        RET
