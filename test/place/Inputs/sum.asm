; Sums `hot` 50 times over, and exits with 0 if the sum is right.
        .def    _main, _sum, _hot, _cold

_hot    .usect  ".bss:_hot",100
_cold   .usect  ".bss:_cold",600

        .sect   ".text:_sum"
_sum    LAR     AR2,#_hot
        LAR     AR3,#99
        MAR     *,AR2
turn    ADD     *+,0,AR3
        BANZ    turn,*-,AR2
        MAR     *,AR1
        RET

        .sect   ".text:_main"
_main   LAR     AR2,#_cold
        LAR     AR3,#_hot
        MAR     *,AR2
        LACL    *,AR3
        ADD     #2
        SACL    *,0,AR1
        LACL    #0
        LAR     AR6,#49
again   CALL    _sum
        MAR     *,AR6
        BANZ    again,*-,AR1
        SUB     #100
        RET
