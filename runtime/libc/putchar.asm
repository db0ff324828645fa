; int putchar(int c), straight to the host.

        .include "routine.inc"
        .ref    ___c2xx_host

        routine _putchar
        POPD    *+
        SPLK    #1,*+
        SAR     AR1,*
        LACL    *
        SUB     #3
        SACL    *+
        SPLK    #1,*+
        SPLK    #4,*+
        CALL    ___c2xx_host
        SBRK    #5
        PSHD    *-
        LACL    *+
        RET
