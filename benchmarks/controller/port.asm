; The vectors, and the kernel's task switch. Every handler ends in the switch, so a task that it has
; made ready runs at once.

        .ref    _c_int0, I$$SAVE, I$$REST, _os_running, _os_chosen
        .def    _os_switch

; Keeps AR1 in the running task, takes that of the chosen one, and resumes it.
resume  .macro
        LDP     #_os_running
        LAR     AR2,_os_running
        MAR     *,AR2
        SAR     AR1,*
        LDP     #_os_chosen
        LAR     AR2,_os_chosen
        LAR     AR1,*,AR1
        LDP     #_os_running
        SAR     AR2,_os_running
        B       I$$REST
        .endm

handler .macro  name
        .ref    _:name:
        .sect   ".text:_:name:_entry"
_:name:_entry:
        CALL    I$$SAVE
        CALL    _:name:
        resume
        .endm

        .sect   "vectors"
        B       _c_int0
        B       _on_samples_entry       ; level 1: the ADC
        B       _on_tick_entry          ; level 2: timer 3
        B       _unexpected
        B       _on_zero_crossing_entry ; level 4: capture 1
        B       _on_serial_entry        ; level 5: the SCI
        .loop   26
        B       _unexpected
        .endloop

        handler on_samples
        handler on_tick
        handler on_zero_crossing
        handler on_serial

; The caller's return address takes the place of an interrupt's.
        .sect   ".text:_os_switch"
_os_switch:
        CALL    I$$SAVE
        resume

; Waits for the watchdog, whose reset opens the contactors.
        .sect   ".text:_unexpected"
_unexpected:
        B       _unexpected
