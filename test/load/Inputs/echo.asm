; Answers two characters with their capitals, and then sends what it finds at `last`: "AB.".
; PADDING words lie between the code and `last`.
        .include "registers.inc"
        .def    start
        .text
start:  LDP     #SYSTEM_PAGE
        CALL    echo
        CALL    echo
        LAR     AR2,#200h               ; is data again only if CNF is clear
        MAR     *,AR2
        LACC    #last
        TBLR    *
        LACL    *
        CALL    put
rest:   feed_watchdog
        B       rest
echo:   feed_watchdog
        BIT     SCIRXST,RX_READY
        BCND    echo,NTC
        LACL    SCIRXBUF
        SUB     #'a'-'A'
put:    BIT     SCICTL2,TX_READY
        BCND    put,NTC
        SACL    SCITXBUF
        RET
        .loop   PADDING
        .word   $-start
        .endloop
last:   .word   '.'
