; Two tasks that take turns, three times each, on stacks in one array. A third stack stays unused.
        .include "start.inc"
        .global _first, _second, _yield, _work
        .bss    _stacks,120
other   .set    60h
turns   .set    61h
_main:  SPLK    #6,turns
        poke    _stacks+40,_second
        SPLK    #_stacks+41,other
        LACC    #_first
        PUSH
        LAR     AR1,#_stacks
        RET
_first: CALL    _yield
        B       _first
_second: CALL   _work
        B       _second
_work:  POPD    *+
        ADRK    #10
        CALL    _yield
        SBRK    #11
        PSHD    *
        RET
_yield: POPD    *+
        LACL    turns
        BCND    C$$EXIT,EQ
        SUB     #1
        SACL    turns
        SETC    INTM
        LACL    other
        SAR     AR1,other
        SACL    *
        LAR     AR1,*
        CLRC    INTM
        MAR     *-
        PSHD    *
        RET
