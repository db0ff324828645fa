; From reset to main. The work in between (memory set-up, zero fills, copies, .cinit, feeding the
; watchdog) differs from image to image, so the linker writes it as code: see boot_tables.h.
; The watchdog, INTM and CNF stay as reset left them. Old command files name this member, boot.obj.

        .include "routine.inc"
        .ref    __c2xx_boot_table, _main, EXIT$$

__stack .usect  ".stack",0              ; the linker gives it its size
        .def    __stack

        routine _c_int0
        LAR     AR0,#__stack
        LAR     AR1,#__stack
        MAR     *,AR1
        CLRC    OVM
        SPM     0
        CALL    __c2xx_boot_table
        SETC    SXM
        CALL    _main
        B       EXIT$$
