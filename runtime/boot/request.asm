; long __c2xx_host(int operation, ...): a request to the simulator, as semihost.h defines it.

        .include "routine.inc"

        routine ___c2xx_host
        LACL    #0
        CMPL                            ; SEMIHOST_NO_HOST, unless a simulator steps in
        entry   C$$IO$$
        RET
