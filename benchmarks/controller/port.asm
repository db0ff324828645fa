; The vectors, and the task switch of the toolchain's port of uC/OS-II.

        .include "ucos2/os_cpu_a.asm"

        .ref    _c_int0, _on_samples, _OSTickISR, _on_zero_crossing, _on_serial

        .sect   "vectors"
        B       _c_int0
        B       _on_samples             ; level 1: the ADC
        B       _OSTickISR              ; level 2: timer 3
        B       _unexpected
        B       _on_zero_crossing       ; level 4: capture 1
        B       _on_serial              ; level 5: the SCI
        .loop   26
        B       _unexpected
        .endloop

; Waits for the watchdog, whose reset opens the contactors.
        .sect   ".text:_unexpected"
_unexpected:
        B       _unexpected
