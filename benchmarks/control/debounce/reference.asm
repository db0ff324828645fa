        .include "../reference.inc"
        shared  _pressed,1
        word    state,1
        word    count0,1
        word    count1,1

        kernel
        LDP     #state
        MAR     *-
        LACL    *
        XOR     state
        SACL    *
        AND     count0
        XOR     *
        SACL    count0
        XOR     count1
        CMPL
        AND     *
        SACL    count1
        OR      count0
        XOR     *
        SACL    *
        XOR     state
        SACL    state
        AND     *+
        OR      _pressed
        SACL    _pressed
        LACL    state
        RET
