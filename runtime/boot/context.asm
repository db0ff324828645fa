; TI's interrupt context. Kernels build it by hand, so its 22 words are fixed. From the interrupted
; AR1 upward: a skipped word, ST1, ST0, ACC high and low, P high and low, T, AR0, AR2 to AR7, and
; seven levels of the hardware stack, of which the first is the address to resume at.

        .include "routine.inc"

LEVELS  .set    7

; Reached by CALL, with any ARP. Leaves ARP = 1, OVM = 0 and PM = 0.
        routine I$$SAVE
        MAR     *,AR1                   ; the interrupted ARP goes to ARB, in ST1
        MAR     *+
        SST     #1,*+
        SST     #0,*+
        SACH    *+
        SACL    *+
        CLRC    OVM
        SPM     0
        SPH     *+
        SPL     *+
        MPY     #1                      ; T has no store
        SPL     *+
        SAR     AR0,*+
        SAR     AR2,*+
        SAR     AR3,*+
        SAR     AR4,*+
        SAR     AR5,*+
        SAR     AR6,*+
        SAR     AR7,*+
        POP
        RPT     #LEVELS-1
        POPD    *+
        BACC

; Reached by B, with ARP = 1. Returns to the interrupted code with interrupts enabled.
        routine I$$REST
        SETC    INTM                    ; with seven levels in use, a handler would push one out
        MAR     *-
        RPT     #LEVELS-1
        PSHD    *-
        LAR     AR7,*-
        LAR     AR6,*-
        LAR     AR5,*-
        LAR     AR4,*-
        LAR     AR3,*-
        LAR     AR2,*-
        LAR     AR0,*-
        LACL    *-                      ; T waits in ACC while it helps to load P
        LT      *
        MPY     #1
        SACL    *
        LT      *-
        LPH     *-
        LACL    *-
        ADD     *-,16
        LST     #0,*-
        LST     #1,*-                   ; brings ARP back too
        CLRC    INTM
        RET
