; Start-up for main(argc, argv). The compiler asks for it by its second name, so that other programs
; do not pay for it. There are no arguments: argc is 0, and argv[0] a null pointer.

        .include "boot/boot.inc"
        .ref    __stack
        .def    ___c2xx_main_arguments
___c2xx_main_arguments .set 0

        start_up
        LACL    #0
        SACL    *+
        SPLK    #__stack,*+
        SACL    *+
        run_main
