; A chip that spins in four-cycle turns, with interrupts enabled. Each handler only returns.
        .global _c_int0, spin, handler
        .sect   "vectors"
        B       _c_int0
        .loop   6
        B       handler
        .endloop
        .text
_c_int0: LAR    AR0,#0
        NOP
        CLRC    INTM
spin:   B       spin
handler: CLRC   INTM
        RET
