; The interrupt vectors, which the linker puts at address 0. C names have an underscore here.

        .ref    _c_int0, _tick_handler

        .sect   "vectors"
        b       _c_int0         ; reset
        b       unexpected      ; level 1
        b       _tick_handler   ; level 2: timer 1
        b       unexpected      ; level 3
        b       unexpected      ; level 4
        b       unexpected      ; level 5
        b       unexpected      ; level 6
        .loop   25              ; software interrupts, TRAP and NMI
        b       unexpected
        .endloop

        .text
unexpected:
        b       unexpected
