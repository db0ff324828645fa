; The port of uC/OS-II to the TMS320C2xx: the task switch.
;
; The kernel switches only by calling a function, from a task or from OSIntExit. So a switch keeps no
; more than a C function must: its return address, AR0, AR6 and AR7. An interrupted task has the rest
; of its state further down the same stack, where its ISR's I$$SAVE put it, and it leaves through that
; ISR and I$$REST when it runs again.
;
; The hardware stack holds nothing else here, since C moves its own return address to the software
; stack before it calls a function that it cannot see.

        .ref    I$$REST, _OSTCBCur, _OSTCBHighRdy, _OSPrioCur, _OSPrioHighRdy
        .def    _OS_CPU_Switch
        .weak   _OSCtxSw, _OSIntCtxSw   ; os_cpu_c.c has its own if there is a hook to call

; Interrupts are disabled, and stay so.
        .sect   ".text:_OS_CPU_Switch"
_OS_CPU_Switch:
_OSCtxSw:
_OSIntCtxSw:
        LDP     #_OSPrioCur
        BLDD    #_OSPrioHighRdy,_OSPrioCur
        LDP     #_OSTCBCur
        LAR     AR2,_OSTCBCur
        BLDD    #_OSTCBHighRdy,_OSTCBCur
        LAR     AR3,_OSTCBCur
        POPD    *+
        SAR     AR0,*+
        SAR     AR6,*+
        SAR     AR7,*,AR2
        SAR     AR1,*,AR3               ; OSTCBStkPtr is the first member
        LAR     AR1,*,AR1
        LAR     AR7,*-
        LAR     AR6,*-
        LAR     AR0,*-
        LACL    *
        BCND    I$$REST,EQ              ; a new task has no caller, but a context below
        BACC

; Counting a stack's untouched words ends at one that a function has left behind.
        .def    C$$READS_UNWRITTEN$_OSTaskStkChk
C$$READS_UNWRITTEN$_OSTaskStkChk .set 1
