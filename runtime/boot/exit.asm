; The end of a program. The simulator and debuggers stop at C$$EXIT, with the status in ACC; a board
; spins there.
;
; EXIT$$ and abort are weak. atexit and signal bring their own, which do more first, so a program
; that calls neither pays for neither.

        .include "routine.inc"

ABORT_STATUS .set 134                   ; what a shell reports for SIGABRT

        routine C$$EXIT
        entry   EXIT$$                  ; normal termination, with the status in ACC
        .weak   EXIT$$
        B       C$$EXIT

        routine _exit
        POP                             ; never returns, so atexit's functions may use the level
        MAR     *-
        LACL    *+
        B       EXIT$$

        routine __Exit
        entry   ___c2xx_halt
        MAR     *-
        LACL    *+
        B       C$$EXIT

        routine _abort
        entry   ___c2xx_abort
        .weak   _abort, ___c2xx_abort
        LACL    #ABORT_STATUS
        B       C$$EXIT
