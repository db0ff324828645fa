        .include "../reference.inc"
        shared  _gains,3
        shared  _setpoint,1
        word    integral,2
        word    previous,1
        word    error,1
        word    slope,1

        kernel
        LDP     #_gains
        MAR     *-
        LACL    previous
        SUBS    *
        SACL    slope
        LACL    *+
        SACL    previous
        LACL    _setpoint
        SUBS    previous
        SACL    error
        LT      error
        MPY     _gains+1
        PAC
        MPY     _gains
        ADDS    integral
        ADD     integral+1,16
store:  SACL    integral
        SACH    integral+1
        ABS
        SUB     #2000,12
        BCND    clamp,GT
        LTP     slope
        MPY     _gains+2
        APAC
        ADDS    integral
        ADD     integral+1,16
        BCND    off,LT
        SACH    error,4
        SUB     #2001,12
        LACL    error
        RETC    NC
        LACC    #2000
        RET
off:    LACL    #0
        RET
clamp:  BIT     integral+1,0
        LACC    #2000,12
        BCND    store,NTC
        NEG
        B       store
