; printf's conversions of integers. One of any size is divided as an array of words, so long long
; costs no code of its own. format_full.asm explains FULL.

; AR5 is current, at LETTER, and AR0 has the words less 1. Leaves what `value` in format_fields.inc
; needs.
        variant P$$INTEGER
        MAR     *,AR1
        SAR     AR3,*+
        SAR     AR4,*+
        SAR     AR0,*
        LAR     AR4,*,AR5
        go      LETTER, ARGUMENTS
        LAR     AR2,*,AR2
        MAR     *-
        BIT     *0-,0,AR5               ; TC: it is negative
        SAR     AR2,*
        go      ARGUMENTS, LETTER
        LACL    *+
        SPLK    #10,*
        SUB     #'d'
        BCND    hexadecimal,LT
        SUB     #'o'-'d'
        BCND    is_signed,LT
        .if     FULL
        BCND    octal,EQ
        SUB     #'u'-'o'
        BCND    unsigned,EQ
        BCND    hexadecimal,GT
        MAR     *-                      ; a pointer
        SPLK    #'x',*
        go      LETTER, FLAGS
        LACL    *
        OR      #1<<ALTERNATE
        SACL    *
        go      FLAGS, BASE
hexadecimal:
        LACL    #16-8
octal:  ADD     #8
        SACL    *
        .else
        SUB     #'u'-'o'
        BCND    unsigned,EQ
hexadecimal:
        SPLK    #16,*
        .endif
unsigned: CLRC  TC
        LACL    #0
        B       sign
is_signed:
        BCND    magnitudes,NTC
        LACL    #'-'
sign:   go      BASE, SIGN
        SACL    *
        go      SIGN, BASE

magnitudes:
        MAR     *,AR1
        SAR     AR5,*
        LAR     AR3,*,AR5               ; stays at BASE
        go      BASE, NUMBER+3
        SETC    C
word:   MAR     *,AR2
        LACL    *
        BCND    magnitude,NTC
        LACL    #0
        SUBB    *
magnitude:
        MAR     *+,AR5
        SACL    *-,AR4
        BANZ    word,*-,AR1
        LAR     AR2,*,AR2
        go      BASE, DIGITS_END
        B       trim,*,AR5

; The last word of a decimal number: a tenth of it is the word times 0CCCDh over 2^19.
by_ten: CLRC    SXM
        SPLK    #0CCCDh,*
        LT      *,AR5
tenth:  MPYU    *,AR1
        SPH     *
        LACC    *,13
        SACH    *,AR5
        LACL    *,AR1
        SUB     *,3
        SUB     *,1,AR2
        ADD     #'0'
        MAR     *-
        SACL    *,AR1
        LACL    *,AR5
        SACL    *
        BCND    tenth,NEQ
        B       divided

divide: MAR     *,AR3                   ; AR5 is at the highest word
        LACL    *,AR1
        SAR     AR0,*
        SUB     #10
        OR      *
        BCND    by_ten,EQ
        LAR     AR4,*,AR5
        LACL    #0
step:   OR      *,AR3
        RPT     #15
        SUBC    *
        MAR     *,AR5
        SACL    *
        XOR     *+,AR4                  ; the remainder stays in the high half
        BANZ    step,*-,AR5
        MAR     *0-
        SBRK    #2
        MAR     *,AR2
        MAR     *-
        SACH    *
        LACL    *
        SUB     #10
        BCND    decimal,LT
        MAR     *,AR3
        MAR     *-
        ADDS    *+,AR2                  ; x or X
        SUB     #'x'-'a'+'9'+1
decimal: ADD    #'9'+1
        SACL    *,AR5
trim:   MAR     *+
        LACL    *
        BCND    divide,NEQ
        MAR     *,AR0
        BANZ    trim,*-,AR5

divided: MAR    *,AR1
        SAR     AR3,*
        LAR     AR5,*
        LACL    *
        ADD     #DIGITS_END-BASE
        SAR     AR2,*
        SUBS    *
        SACL    *
        LAR     AR0,*,AR5               ; the number of digits
        .if     FULL
        LACL    *
        go      BASE, FLAGS
        flag    ALTERNATE, *
        SUB     #10
        BCND    precision,LT            ; TC: octal must start with a zero
        BCND    plain,EQ
        BCND    plain,NTC
        MAR     *,AR1
        LACL    *,AR5
        BCND    plain,EQ
        go      FLAGS, LETTER
        LACL    *
        go      LETTER, RADIX
        SACL    *-
        MAR     *-
plain:  CLRC    TC
precision:
        go      FLAGS, PRECISION
        LACC    *,16
        BCND    given,GEQ
        SPLK    #1,*
        B       shortfall
given:  go      PRECISION, FLAGS
        LACL    *
        AND     #~(1<<ZEROS)
        SACL    *
        go      FLAGS, PRECISION
shortfall:
        LACL    *,AR1
        SUBS    *-
        LAR     AR4,*-
        LAR     AR3,*,AR5
        BCND    padded,GT
        LACL    #0
        BCND    padded,NTC
        LACL    #1
padded: SACL    *
        .else
        go      BASE, PRECISION
        MAR     *,AR1
        MAR     *-
        LAR     AR4,*-
        LAR     AR3,*,AR5
        RETC    NEQ
        MAR     *,AR2
        MAR     *-
        SPLK    #'0',*,AR0
        MAR     *+,AR5
        .endif
        RET
