; The state is 0 before a frame, 1 at its length, negative in its payload and 2 at its checksum.
        .include "../reference.inc"
        shared  _frame,17
        shared  _errors,1
        word    state,1
        word    next,1
        word    sum,1

        kernel
        LDP     #state
        MAR     *-
        LACC    state,16
        BCND    rest,GEQ
        LAR     AR2,next
        LACL    *+,AR2
        SACL    *+,0,AR1
        ADDS    sum
        SACL    sum
        SAR     AR2,next
        LACL    next
        SUB     #_frame+1
        SUBS    _frame
        .if     FAST
        BCND    last,EQ
no:     LACL    #0
        RET
last:   SPLK    #2,state
        RET
        .else
        BCND    no,NEQ
        SPLK    #2,state
no:     LACL    #0
        RET
        .endif
rest:   BCND    idle,EQ
        BIT     state,15
        BCND    length,TC
        LACL    #255
        SACH    state
        AND     sum
        XOR     *+
        BCND    bad,NEQ
        LACL    #1
        RET
idle:   LACL    *+
        SUB     #7Eh
        BCND    no,NEQ
        SPLK    #1,state
        RET
length: LACL    *+
        SACL    sum
        SUB     #1
        SUB     #16
        BCND    bad,C
        SACL    state
        LACL    sum
        SACL    _frame
        SPLK    #_frame+1,next
        LACL    #0
        RET
bad:    LACL    _errors
        ADD     #1
        SACL    _errors
        LACL    #0
        SACL    state
        RET
