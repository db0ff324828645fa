; The printf functions that write to streams.

        .include "routine.inc"
        .ref    ___c2xx_format, ___c2xx_stdout

BUFFER_WORDS .set 16                    ; format.asm has it too

; Each leaves the stream in ACC, the format in AR3, and the list in AR5.
        routine _vprintf
        arguments 1
        LACC    #___c2xx_stdout
        B       listed

        routine _vfprintf
        arguments 1
        LACL    *-
listed: LAR     AR3,*-
        LAR     AR5,*,AR1
        B       print

        routine _fprintf
        arguments 1
        LACL    *-
        B       variadic

        routine _printf
        arguments 1
        LACC    #___c2xx_stdout
        B       variadic

        .sect   ".text:P$$PRINT"
        .clink
variadic:
        LAR     AR3,*,AR1
print:  POPD    *+
        SAR     AR1,*
        LAR     AR2,*
        ADRK    #BUFFER_WORDS+1
        SAR     AR5,*+
        SAR     AR3,*+
        SPLK    #BUFFER_WORDS,*+
        SAR     AR2,*+
        SACL    *+
        CALL    ___c2xx_format
        SBRK    #5+BUFFER_WORDS+2
        PSHD    *
        RET
