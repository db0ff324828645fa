; Multiplication and shifts of long longs. These are C functions: from the top of the stack down lie
; the address for the result (0: none is wanted), a, and b or the count.

        .include "routine.inc"

; Returns if no result is wanted, and else loads AR2 with its address.
result_address .macro
        MAR     *-
        LAR     AR2,*
        LACL    *+
        RETC    EQ
        .endm

; Adds up the products of 16-bit digits. AR3 walks over a, and AR5 over b.
        routine ___mul64
        result_address
        SAR     AR1,*
        LAR     AR3,*
        LAR     AR5,*,AR3
        SBRK    #5
        LT      *+,AR5
        SBRK    #6
        MPY     *-,AR3                  ; a0 * b3
        LTP     *+,AR5
        MPY     *-,AR3                  ; a1 * b2
        LTA     *+,AR5
        MPY     *-,AR3                  ; a2 * b1
        LTA     *-,AR5
        MPY     *,AR3                   ; a3 * b0
        LTA     *-,AR1
        SACL    *
        LACC    *,16,AR5
        MPYU    *+,AR3                  ; a2 * b0
        LTA     *-,AR5
        MPYU    *+,AR3                  ; a1 * b1
        LTA     *+,AR5
        MPYU    *-                      ; a0 * b2
        APAC
        MAR     *-,AR1
        SACH    *+                      ; the top two columns, still without carries
        SACL    *+,AR5
        MPYU    *+,AR2                  ; a0 * b0
        SPL     *+,AR1
        SPH     *
        LACL    *,AR5
        MPYU    *-,AR3                  ; a0 * b1
        LTA     *,AR1
        SACH    *+
        SACL    *
        LACL    *,AR5
        MPYU    *,AR2                   ; a1 * b0
        APAC
        SACL    *+,AR1
        SACH    *
        LACL    *-
        ADDS    *-
        ADDS    *-
        ADD     *,16,AR2
        SACL    *+
        SACH    *,AR1
        RET

; Each shift takes a window of 64 bits from a run of 9 words on the stack: a, then its sign or
; zeros, or for a left shift zeros, then a.
ROW_WORDS .set  9

; Pushes the four words at AR5, and clears ACC.
push_operand .macro
        MAR     *,AR5
        .loop   4
        LACL    *+,AR1
        SACL    *+,AR5
        .endloop
        MAR     *,AR1
        LACL    #0
        .endm

        routine ___shl64
        result_address
        arguments 6
        LACL    #64
        SUBS    *+
        PUSH
        MAR     *,AR1
        LACL    #0
        RPT     #3
        SACL    *+
        push_operand
        SACL    *+
        B       window

        routine ___lshr64
        CLRC    TC
        B       shift_right

        routine ___ashr64
        arguments 2
        BIT     *,0,AR1
        B       shift_right

        .sect   ".text:L$$WINDOW"
        .clink
shift_right:                            ; TC: fill with ones
        result_address
        arguments 6
        PSHD    *+
        push_operand
        BCND    fill,NTC
        CMPL
fill:   RPT     #4
        SACL    *+
window:                                 ; the hardware stack has its first bit
        CLRC    SXM
        POPD    *
        LACC    *+,12
        SAR     AR1,*
        ADD     *,16
        SACH    *
        LAR     AR5,*-
        LACL    *
        CMPL
        SACL    *
        LT      *,AR5                   ; shifting left by 15 - n, and by one more, and taking the
        SBRK    #ROW_WORDS+1            ; high half is shifting right by n
        LAR     AR3,#3
word:   LACT    *+,AR2
        SACH    *,1,AR5
        LACT    *,AR2
        SFL
        OR      *
        SACL    *+,AR3
        BANZ    word,*-,AR5
        MAR     *,AR1
        SBRK    #ROW_WORDS
        RET
