; The polynomials that the math functions and the fixed-point library share, and the steps around
; them. Each polynomial has the least largest error over its interval.

        .include "libm/quick.inc"

; `times`, where words count more than 8 cycles.
        routine M$$TIMES
        times
        RET

; A polynomial of x / 2^32, in units of 2^-31. Under its C name it takes x as an argument, and under
; the other as M$$TIMES does.
polynomial .macro c_name, name, leading
        routine c_name
        CLRC    SXM
        arguments 1
        MAR     *,AR1
        entry   name
        LACC    #leading>>15,15
        ADD     #leading&7FFFh
        .endm

constant .macro coefficient
        ADD     #coefficient>>15,15
        ADD     #coefficient&7FFFh
        .endm

plus    .macro  coefficient
        CALL    M$$TIMES
        constant coefficient
        .endm

from    .macro  coefficient
        CALL    M$$TIMES
        NEG
        constant coefficient
        .endm

; sin(r) / r and cos(r), of r^2, for r up to 0.792.
        polynomial ___c2xx_sine_series, M$$SINE, 663A4h
        from    11105D3h
        from    155553ECh
        from    7FFFFFF8h
        RET

        polynomial ___c2xx_cosine_series, M$$COSINE, 0CC74h
        from    2D80DFh
        from    55554E4h
        from    3FFFFFF6h
        from    7FFFFFFFh
        RET

; exp(x) / 2, for x up to 0.7045.
        polynomial ___c2xx_exp_series, M$$EXP, 203D38h
        plus    7F0C25h
        plus    2AF348Bh
        plus    0AA992CCh
        plus    20001F98h
        plus    3FFFFEB1h
        plus    40000002h
        RET

; atanh(s) / s, of s^2 up to 0.0295.
        polynomial ___c2xx_atanh_series, M$$ATANH, 13274CFEh
        times
        constant 19957628h
        times
        constant 2AAAB0F2h
        times
        constant 7FFFFFFFh
        RET

; atan(t) / t, of t^2, for t up to tan(pi / 8).
        polynomial ___c2xx_atan_series, M$$ATAN, 7B6940Eh
        from    0D877976h
        from    123A00F5h
        from    19990117h
        from    2AAAA871h
        from    7FFFFFFFh
        RET

; Makes a number r below 1, with AR2 current, the argument of an odd series. Pushes its digits, led by
; bit 31, its exponent, and r^2 * 2^32, at whose high word AR5 stays. Leaves AR1 current.
        routine M$$ARGUMENT
again:  RPT     #1
        NORM    *-
        .loopbound 2
        BCND    again,NTC
        MAR     *,AR1
        SACL    *+,1
        SACH    *+,1
        SAR     AR1,*
        LAR     AR5,*
        SAR     AR2,*
        LACL    #BIAS-2
        SUBS    *
        ADRK    #3
        SACL    *,AR5
        SBRK    #2
        LACL    *+
        ADD     *+,16,AR1
        .loopbound 33
        RPT     *
        SFR
        MAR     *,AR5
        ROL                             ; undoes the last shift
        MAR     *+
        SACL    *+
        SACH    *,AR1
        times
        MAR     *,AR5
        SACH    *-
        SACL    *+,AR1
        RET

; Rounds a number to a float, which is a normal one, and adds the word at AR1 to its high word.
        routine M$$PACK
        MAR     *,AR2
shift:  RPT     #2
        NORM    *-
        .loopbound 3
        BCND    shift,NTC
        MAR     *,AR1
        ADD     #40h
        RPT     #6
        SFR
        ADD     *,16
        SAR     AR2,*
        LT      *
        MPY     #80h
        SPL     *
        ADD     *,16
        RET
