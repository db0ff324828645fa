; The least start-up code: sets the stack, calls _main and exits with its result.
        .global _c_int0, _main, C$$EXIT, C$$IO$$, host
stack   .usect  ".stack",0
        .text
_c_int0: LAR    AR1,#stack
        LAR     AR0,#stack
        MAR     *,AR1
        LDP     #0
        CALL    _main
C$$EXIT: B      C$$EXIT
host:
C$$IO$$: RET

; Stores a constant at a data address, through AR2.
poke    .macro  address,value
        LAR     AR2,#address
        MAR     *,AR2
        SPLK    #value,*,AR1
        .endm
