; The core of the printf engine (C11 7.21.6.1): literal text, and the way of every character to a
; string or a stream. It reaches the conversions and the streams by weak references, so a program
; has their code only if something else asks for it.

        .include "libc/format.inc"
        .weak   P$$CONVERT, ___c2xx_write_words

BUFFER_WORDS .set 16                    ; of a stream; printf.asm has it too

        offer   ___c2xx_formats_listed

        routine ___c2xx_format
        POPD    *+
        SAR     AR0,*+
        SAR     AR1,*
        LAR     AR5,*
        go      LENGTH, FRAME_WORDS
        MAR     *,AR5
        go      LENGTH, NEXT
        LAR     AR2,*+
        LAR     AR4,*
        LACL    *+
        LAR     AR3,*
        go      TEXT, LENGTH
        SACL    *+
        SPLK    #0,*+
resume: B       next,*,AR2
percent: CALL   P$$CONVERT,*,AR1
        B       resume
stored: SACL    *+,AR2
next:   LACL    *+,AR4
        BCND    finish,EQ
        SUB     #'%'
        BCND    percent,EQ
        ADD     #'%'
        BANZ    stored,*-,AR3
        CALL    P$$FULL
        B       resume

finish: MAR     *,AR3
        SACL    *,AR5
        CALL    P$$FLUSH
        SAR     AR4,*,AR5
        MAR     *-
        LACL    *-
        BCND    count,EQ
        SPLK    #-1,*,AR1               ; EOF
        SPLK    #0,*,AR5
count:  SETC    SXM
        LACC    *,AR1
        SUBS    *
        SACL    *
        LACC    *
        go      FRAME_WORDS, OLD_AR0
        LAR     AR0,*-
        PSHD    *
        RET

; Writes the character in ACC. AR4 is current before, and AR5 after.
        entry   P$$PUT
        BANZ    store,*-,AR3
        entry   P$$FULL
        LAR     AR4,#0
        MAR     *,AR1
        SACL    *+,AR5
        CALL    P$$FLUSH
        MAR     *-
        LACL    *,AR4
        BANZ    store,*-,AR3
        LAR     AR4,#0                  ; a string is full, and the character only counts
        MAR     *,AR5
        go      WIDTH, LENGTH
        LACL    *
        ADD     #1
        SACL    *+
        MAR     *+
        RET
store:  SACL    *+,AR5
        RET

; Empties the buffer of a stream. AR5 is current before, and AR1 after.
        entry   P$$FLUSH
        go      WIDTH, STREAM
        LACL    *-
        BCND    flushed,EQ
        LAR     AR3,*
        go      TEXT, LENGTH
        MAR     *,AR1
        POPD    *+
        SAR     AR2,*+
        SAR     AR5,*+
        SAR     AR3,*+
        SACL    *+
        SAR     AR3,*+
        SAR     AR4,*
        LACL    #BUFFER_WORDS
        SUBS    *
        SACL    *+,AR5
        ADDS    *
        SACL    *,AR1
        CALL    ___c2xx_write_words
        SBRK    #4
        LAR     AR3,*-
        LAR     AR5,*-
        LAR     AR2,*-
        PSHD    *,AR5
        LAR     AR4,#BUFFER_WORDS
        MAR     *+
        OR      *
        SACL    *+,AR1
        RET
flushed: go     TEXT, WIDTH
        MAR     *,AR1
        RET
