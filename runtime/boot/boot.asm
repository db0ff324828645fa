; Start-up for a main without parameters. Old command files name this member, boot.obj.

        .include "boot/boot.inc"
        .weak   _c_int0                 ; to that of boot_arguments.asm

__stack .usect  ".stack",0              ; the linker gives it its size
        .def    __stack

        start_up
        run_main
