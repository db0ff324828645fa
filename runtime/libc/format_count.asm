; printf's %n.

        .include "libc/format.inc"
        .symdepend ___c2xx_format_fields

        offer   ___c2xx_format_counts

; AR0 has the words of the count less 1. Leaves AR5 current, at WIDTH.
        routine P$$COUNT
        argument
        LAR     AR2,*,AR5
        go      ARGUMENTS, LENGTH
        LACL    *+,AR1
        SAR     AR4,*
        SUBS    *,AR2
store:  SACL    *+,AR0
        LACL    #0
        BANZ    store,*-,AR2
        MAR     *,AR5
        MAR     *+
        RET
