; printf's %c and %s.

        .include "libc/format.inc"
        .symdepend ___c2xx_format_fields

        offer   ___c2xx_format_strings

; Leaves what `value` in format_fields.inc needs.
        routine P$$TEXT
        BIT     *,15-4                  ; is set in s, and not in c
        argument
        LAR     AR0,#1
        BCND    measured,NTC
        LAR     AR2,*,AR5
        go      ARGUMENTS, PRECISION
        LAR     AR0,*                   ; a negative one is more than any string has
        B       more,*,AR0
look:   LACL    *+,AR0
        BCND    count,EQ
more:   BANZ    look,*-,AR2
count:  MAR     *,AR5
        LACL    *,AR1
        SAR     AR0,*
        SUBS    *
        SUB     #1
        SACL    *
        LAR     AR0,*,AR5
        go      PRECISION, ARGUMENTS
        LAR     AR2,*,AR2
        LAR     AR2,*
measured: MAR   *,AR5
        go      ARGUMENTS, SIGN
        LACL    #0
        SACL    *+
        MAR     *+
        SACL    *
        RET
