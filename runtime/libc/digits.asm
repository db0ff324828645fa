; The digits of digits.h. A float is laid out in fixed point, where every one of them is exact.
; Dividing the whole part by the base gives its digits from the last; multiplying the fraction gives
; its from the first. A digit that has left the queue is set to 0.

        .include "routine.inc"

BASE    .set    0
POWER   .set    1
QUEUED  .set    2
QUEUE   .set    3
FRACTION .set   QUEUE+39
WHOLE   .set    FRACTION+10
WORDS   .set    WHOLE+9

; The place within the number of half a subnormal float's last bit, which is 2^-150.
LOWEST_BIT .set 16*(WHOLE-FRACTION)-150

        routine ___c2xx_digits_start
        CLRC    SXM
        arguments 1
        LAR     AR3,*-,AR3
        ADRK    #QUEUE
        LACL    #0
        RPT     #WORDS-QUEUE-1
        SACL    *+
        MAR     *,AR5
        LACC    *,9,AR1
        SACH    *
        LACL    *
        BCND    subnormal,EQ
        SUB     #1
subnormal:
        SACL    *,AR5
        LACL    *,AR1
        SUB     *,7,AR5                 ; leaves the hidden bit
        SACL    *-,AR1
        LACL    *
        ADD     #LOWEST_BIT
        SACL    *
        LT      *
        LACC    *,12
        SAR     AR3,*
        ADD     *,16
        SACH    *
        LAR     AR2,*,AR2
        SBRK    #WORDS-FRACTION
        MAR     *,AR5
        LACT    *                       ; twice the significand, plus `halfway`
        ADDT    *-
        ADDT    *+,AR2
        SACL    *+,AR1
        SACH    *
        LACL    *,AR5
        MAR     *+
        ADDT    *
        ADDT    *+,AR2
        SACL    *+
        SACH    *,AR5

        LAR     AR2,*
        LAR     AR5,*,AR2
        ADRK    #QUEUE
digit:  LAR     AR4,#WORDS-WHOLE-1
        LACL    #0
        CLRC    TC                      ; until a word is not 0
        MAR     *,AR3
divide: MAR     *-
        OR      *,AR4
        BCND    divided,EQ
        SETC    TC
        MAR     *,AR5
        RPT     #15
        SUBC    *
        MAR     *,AR3
        SACL    *
        XOR     *,AR4                   ; the remainder stays in the high half
divided: BANZ   divide,*-,AR3
        ADRK    #WORDS-WHOLE
        MAR     *,AR2
        SACH    *+,AR1
        BCND    digit,TC

        SAR     AR2,*
        LACL    *
        SAR     AR5,*
        SUBS    *,AR5
        SUB     #QUEUE+1
        ADRK    #QUEUED
        SACL    *-
        SUB     #1
        SACL    *,AR1
        RETC    GEQ
        CALL    ___c2xx_digits_done     ; these two keep AR5
        BCND    zero,NEQ
leading: CALL   ___c2xx_digits_next
        MAR     *,AR5
        BCND    first,NEQ
        LACL    *
        SUB     #1
        SACL    *,AR1
        B       leading
first:  MAR     *+
        SPLK    #1,*+
        SACL    *,AR1
        RET
zero:   MAR     *,AR5
        SACH    *,AR1
        RET

        routine ___c2xx_digits_next
        MAR     *-
        LAR     AR2,*+,AR2
        LT      *+
        MAR     *+
        LACL    *
        BCND    fraction,EQ
        SUB     #1
        SACL    *+,AR1
        SAR     AR2,*
        ADDS    *
        SACL    *
        LAR     AR2,*,AR2
        LACL    *
        SACH    *,AR1
        RET
fraction:
        ADRK    #FRACTION-QUEUED
        LAR     AR3,#WHOLE-FRACTION-1
multiply: MPYU  *
        APAC
        SACL    *+,AR1
        SACH    *
        LACL    *,AR3
        BANZ    multiply,*-,AR2
        MAR     *,AR1
        RET

        routine ___c2xx_digits_done
        MAR     *-
        LAR     AR2,*+,AR2
        ADRK    #QUEUE
        LACL    #0
        RPT     #WHOLE-QUEUE-1
        OR      *+
        MAR     *,AR1
        NEG
        LACL    #0
        ROL
        RET
