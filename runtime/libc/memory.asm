; memcpy, memmove, memset, memcmp and memchr. They have no frame and use no level of the hardware
; stack but their own return address and one more.

        .include "libc/memory.inc"

; Copies ACC words from AR3 to AR2, which move by `step`, and returns. Both addresses are variable,
; which rules out BLDD: the loop moves four words in 12 cycles.
copy    .macro  step
        CLRC    SXM
        SFR
        BCND    pairs?,NC
        PSHD    step,AR2
        POPD    step,AR3
pairs?: SFR
        BCND    fours?,NC
        .loop   2
        PSHD    step,AR2
        POPD    step,AR3
        .endloop
fours?: MAR     *,AR1
        SACL    *
        LAR     AR4,*
        B       count?,*,AR4
four?:  .loop   3
        LACL    step,AR2
        SACL    step,AR3
        .endloop
        LACL    step,AR2
        SACL    step,AR4
count?: BANZ    four?,*-,AR3
        MAR     *,AR1
        return_first_argument
        .endm

        routine _memcpy
        pointers
upward: LACL    *,AR3
        copy    *+

        routine _memmove
        entry   ___c2xx_move
        pointers
        ADRK    #2
        LACL    *-
        SUBS    *-
        AND     #0FFFFh
        SUBS    *
        BCND    upward,GEQ              ; the destination does not start within the source
        LACL    *+
        SUB     #1
        ADDS    *+,AR1
        SACL    *
        LAR     AR3,*,AR5
        ADDS    *-
        SUBS    *-,AR1
        SACL    *
        LAR     AR2,*,AR5
        LACL    *,AR3
        copy    *-

; One repeat keeps interrupts waiting, so it is at most this long.
BURST_BITS .set 6
BURST_MASK .set (1<<BURST_BITS)-1

        routine _memset
        arguments 1
        LAR     AR2,*-
        MAR     *-
        LACL    *+,AR1
        SUB     #1
        BCND    filled,LT
        CLRC    SXM
        SACL    *
        LACC    *+,16-BURST_BITS
        SACH    *
        LAR     AR3,*-                  ; the number of whole bursts after the first
        LACL    *
        AND     #BURST_MASK
        SACL    *,AR5
        LACL    *,AR1
burst:  RPT     *,AR2
        SACL    *+
        MAR     *,AR1
        SPLK    #BURST_MASK,*,AR3
        BANZ    burst,*-,AR1
filled: return_first_argument

        routine _memcmp
        pointers
        LAR     AR4,*
        LACL    #0
        B       more,*,AR4
compare: LACL   *+,AR3
        SUBS    *+,AR4
        BCND    S$$ORDER,NEQ
more:   BANZ    compare,*-,AR2
        entry   S$$ORDER                ; returns the sign of the difference in ACC
        MAR     *,AR1
        RETC    EQ
        LACL    #1                      ; the difference itself may not fit an int
        RETC    C
        NEG
        RET

        routine _memchr
        arguments 3
        LAR     AR4,*+
        MAR     *+
        LAR     AR2,*-,AR4
        B       left
search: LACL    *+,AR5
        SUBS    *,AR4
        BCND    found,EQ
left:   BANZ    search,*-,AR2
        MAR     *,AR1
        LACL    #0
        RET
found:  MAR     *,AR1
        SAR     AR2,*
        LACL    *
        SUB     #1
        RET
