; F$$CMPL and F$$CMPG: ACC = -1, 0 or 1 as a is less than, equal to or greater than b. If either is
; a NaN, the first gives -1 and the second 1.
;
; Each float becomes a key that falls, as an unsigned number, when the float rises. Both zeros get
; 80000000h, and the NaNs get the keys that are nearer to 0 than 800000h, on either side.

        .include "routine.inc"

key     .macro
        BCND    negative?,LT
        NEG
        XOR     #8000h,16
negative?:
        .endm

; Destroys the key.
refuse_nan .macro
        ABS
        SUB     #100h,15
        BCND    unordered,LT
        .endm

        routine F$$CMPG
        SETC    TC
        B       F$$ORDER

        routine F$$CMPL
        CLRC    TC
        entry   F$$ORDER                ; as F$$CMPG if TC is set, else as F$$CMPL
        key
        acc_to_p *-
        refuse_nan
        LACC    *-,16
        ADDS    *
        key
        SACL    *+
        SACH    *
        refuse_nan
        LACC    *-,16
        ADDS    *
        SPAC
        RETC    EQ
        LACL    #1
        RETC    C
less:   NEG
        RET

unordered:
        MAR     *-
        LACL    #1
        RETC    TC
        B       less
