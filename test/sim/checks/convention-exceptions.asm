; _c_int0 sets up ARP itself, and a local label has rules of its own.
; RUN: %link %s && c2xx-sim --entry=0 --check=convention %t.out
        .include "start.inc"
_main:  MAR     *,AR2
        CALL    helper
        LAR     AR6,#0
        MAR     *,AR1
        LACL    #0
        RET
helper: LAR     AR6,#1
        RET
        .sect   "vectors"
        CALL    _c_int0
