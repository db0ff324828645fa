; setjmp and longjmp. A jmp_buf is TI's: the return address, AR1, AR0, AR6 and AR7.

        .include "routine.inc"

        routine _setjmp
        entry   __setjmp
        MAR     *-
        LAR     AR2,*+,AR2
        POPD    *
        PSHD    *+
        SAR     AR1,*+
        SAR     AR0,*+
        SAR     AR6,*+
        SAR     AR7,*,AR1
        LACL    #0
        RET

        routine _longjmp
        POP                             ; this call never returns
        SETC    SXM
        MAR     *-
        LAR     AR2,*-
        LACC    *,AR2
        BCND    resume,NEQ
        LACL    #1
resume: PSHD    *+
        LAR     AR1,*+
        LAR     AR0,*+
        LAR     AR6,*+
        LAR     AR7,*,AR1
        RET
