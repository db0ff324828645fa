; __c2xx_write, of <c2xx.h>. Its arguments are those of the request. host.c has the other requests.

        .include "routine.inc"
        .ref    ___c2xx_host

SEMIHOST_WRITE .set 4

        routine ___c2xx_write
        SPLK    #SEMIHOST_WRITE,*+
        CALL    ___c2xx_host
        MAR     *-
        RET
