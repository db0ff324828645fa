; From reset to main. The work in between (memory set-up, zero fills, copies, .cinit, feeding the
; watchdog) differs from image to image, so the linker writes it as code: see boot_tables.h.
; The watchdog, INTM and CNF stay as reset left them.

        .include "routine.inc"
        .ref    __c2xx_boot_table, _main, EXIT$$

start_up .macro
        routine _c_int0
        LAR     AR1,#__stack
        CLRC    OVM
        SPM     0
        CALL    __c2xx_boot_table,*,AR1
        SETC    SXM
        .endm

run_main .macro
        CALL    _main
        B       EXIT$$
        .endm
