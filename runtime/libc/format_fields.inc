; The part of the printf engine that reads a conversion, and lays its value out in a field.
; format_full.asm explains FULL.

        .ref    P$$PUT, P$$FULL
        .weak   P$$TEXT, P$$COUNT, P$$REAL

; Takes ACC from this letter to the next, and jumps if that is the conversion's.
case    .macro  before, letter, label
        SUB     #letter-before
        BCND    label,EQ
        .endm

; AR1 is current before, and AR5 after. AR2 moves past the conversion.
        variant P$$CONVERT
        POPD    *+,AR5
        MAR     *+
        LACL    #0
flagged: SACL   *,AR2
        .if     FULL
        LT      *
        LACL    *,AR1
        SUB     #'0'
        BCND    width,GT
        BCND    zeros_flag,EQ
        ADD     #'0'-' '
        BCND    width,LT
        SPLK    #1,*
        LACT    *
        AND     #1<<BLANK|1<<ALTERNATE|1<<PLUS|1<<LEFT
        BCND    width,EQ
        .else
        LACL    *
        SUB     #'0'
        BCND    zeros_flag,EQ
        ADD     #'0'-'-'
        BCND    width,NEQ
        LACC    #1<<LEFT
        .endif
add_flag: MAR   *,AR2
        MAR     *+,AR5
        OR      *
        B       flagged
zeros_flag:
        LACL    #1<<ZEROS
        B       add_flag

width:  MAR     *,AR5
        .if     FULL
        LACL    *
        flag    PLUS, *+
        AND     #1<<BLANK
        SACL    *,5                     ; a blank, or 0
        BCND    signed,NTC
        SPLK    #'+',*
        .else
        MAR     *+
        SPLK    #0,*
        .endif
signed: MAR     *+
        SPLK    #0,*
        go      RADIX, WIDTH
        CALL    P$$NUMBER,*,AR2
        SACL    *
        .if     FULL
        LACC    *,16
        BCND    positive,GEQ
        NEG
        SACH    *+
        LACL    *
        OR      #1<<LEFT
        SACL    *-
        .endif
positive: MAR   *,AR2
        LACL    *
        SUB     #'.'
        NEG                             ; C: a precision follows
        LACL    #0
        CMPL
        BCND    precise,NC
        CALL    P$$NUMBER,*+
precise: MAR    *,AR5
        go      WIDTH, PRECISION
        SACL    *+
        MAR     *+

        LAR     AR0,#0                  ; the words of an integer, less 1
size:   MAR     *,AR2
        LACL    *+,AR5
        SACL    *-
        SAR     AR2,*+
        OR      #LOWER_CASE
        case    0, 'd', integer
        BCND    early,LT
        .if     FULL
        case    'd', 'h', size
        BCND    real,LT
        case    'h', 'j', longest
        case    'j', 'l', longer
        case    'l', 'n', count
        case    'n', 's', text
        case    's', 't', size
        case    't', 'z', size
        .else
        case    'd', 'f', real
        case    'f', 'l', longer
        case    'l', 's', text
        .endif
integer: CALL   P$$INTEGER

; AR2 points at AR0 characters. AR5 is current, at the zeros that go before them.
value:
        .if     FULL
        LACL    *,AR1
        SAR     AR0,*
        ADDS    *,AR5
        .else
        SAR     AR0,*
        LACL    *
        .endif
        go      PRECISION, WIDTH
        CALL    P$$START
        .if     FULL
zeros:  go      WIDTH, PRECISION
        LACL    *
        SUB     #1
        SACL    *
        go      PRECISION, WIDTH
        BCND    more,LT
        LACL    #'0'
        CALL    P$$PUT,*,AR4
        B       zeros
        .else
        B       copied,*,AR0
        .endif
copy:   LACL    *+,AR4
        BANZ    store,*-,AR3
        CALL    P$$FULL
more:   B       copied,*,AR0
store:  SACL    *+,AR0
copied: BANZ    copy,*-,AR2
filled: CALL    P$$BLANKS,*,AR5
done:   go      WIDTH, REST
        LAR     AR2,*
        go      REST, WIDTH
        MAR     *,AR1
        MAR     *-
        PSHD    *,AR5
        RET

        .if     FULL
longest: LAR    AR0,#1
        .endif
longer: MAR     *,AR0
        MAR     *0+
        B       size,*+
        .if     FULL
count:  CALL    P$$COUNT
        B       done
        .endif
early:  ADD     #'d'-'c'
        BCND    text,EQ
        .if     FULL
        ADD     #'c'-'a'
        BCND    real,EQ
        LACL    *-
        BCND    itself,NEQ
        LACL    *                       ; the format ends here
        SUB     #1
        SACL    *
        go      REST, WIDTH
        B       done
itself: go      REST, WIDTH
        .else
        LACL    *
        go      LETTER, WIDTH
        .endif
write:  CALL    P$$PUT,*,AR4
        B       done
text:   CALL    P$$TEXT
        B       value

real:
        .if     FULL
        LACC    #P$$REAL
        BCND    linked,NEQ
        argument
        MAR     *,AR5
        LACL    *
        SUB     #1
        SACL    *
        go      ARGUMENTS, WIDTH
        LACL    #'?'
        B       write
linked:
        .endif
        CALL    P$$REAL
        B       filled

; Reads a width or a precision into ACC. AR2 is current before, and AR5 after.
        shared  P$$NUMBER
        .if     FULL
        LACL    *
        SUB     #'*'
        BCND    star,EQ
        .endif
        LACL    #0
digit:  MAR     *,AR1
        SACL    *
        LT      *,AR2
        MPY     #10
        LACL    *+
        SUB     #'9'+1
        BCND    read,GEQ
        ADD     #10
        BCND    read,LT
        APAC
        B       digit
read:   MAR     *-,AR1
        LACL    *,AR5
        RET
        .if     FULL
star:   MAR     *+,AR5
        go      WIDTH, ARGUMENTS
        LAR     AR0,*,AR0
        MAR     *-
        LACL    *,AR5
        SAR     AR0,*
        go      ARGUMENTS, WIDTH
        RET
        .endif

; Writes what goes before a value of ACC characters: padding, the sign and the radix. AR5 is
; current, before and after.
        shared  P$$START
        NEG
        ADDS    *
        .if     FULL
        go      WIDTH, RADIX
        BIT     *-,15-6                 ; is set in a letter
        BCND    no_radix,NTC
        SUB     #2
no_radix:
        .else
        go      WIDTH, SIGN
        .endif
        BIT     *-,15-5                 ; is set in a sign or a blank
        BCND    no_sign,NTC
        SUB     #1
no_sign: MAR    *-
        SACL    *+
        LACL    *-
        AND     #1<<LEFT|1<<ZEROS
        CC      P$$BLANKS,EQ
        go      WIDTH, SIGN
        LACL    *-
        MAR     *-,AR4
        CC      P$$PUT,NEQ
        MAR     *,AR5
        .if     FULL
        go      WIDTH, RADIX
        LACL    *
        go      RADIX, WIDTH
        BCND    prefixed,EQ
        MAR     *,AR1
        SACL    *+,AR4
        LACL    #'0'
        CALL    P$$PUT
        MAR     *,AR1
        MAR     *-
        LACL    *,AR4
        CALL    P$$PUT
        .endif
prefixed: MAR   *+
        flag    LEFT, *-
        RETC    TC
        LACL    #'0'
        B       pad

; Fills what is left of the field.
        shared  P$$BLANKS
        LACL    #' '
pad:    MAR     *,AR1
        SACL    *,AR5
fill:   LACC    *,16
        RETC    LEQ
        SUB     #2,15
        SACH    *,AR1
        LACL    *,AR4
        CALL    P$$PUT
        B       fill
