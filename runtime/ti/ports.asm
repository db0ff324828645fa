; The functions behind <ioports.h>. IN and OUT hold their port in the instruction, so there is one
; function for each of the ports 0 to 15, and two that choose among them.

        .include "routine.inc"

PORTS   .set    16

; int _inportN(void) and void _outportN(int value)
port_functions .macro port
        routine __inport:port:
        IN      *,port
        SETC    SXM
        LACC    *
        RET

        routine __outport:port:
        MAR     *-
        OUT     *+,port
        RET
        .endm

; Runs `access` on the port that ACC names, and goes to `done`.
choose_port .macro access, done
        .var    port
        .eval   0,port
        .loop   PORTS
        BCND    $+6,NEQ
        access  *,port
        B       done
        SUB     #1
        .eval   port+1,port
        .endloop
        .endm

        .eval   0,number
        .loop   PORTS
        port_functions number
        .eval   number+1,number
        .endloop

; int _in_port(int port): 0 for any other port.
        routine __in_port
        MAR     *-
        LACL    *+
        SPLK    #0,*
        choose_port IN, read
read:   SETC    SXM
        LACC    *
        RET

; void _out_port(int port, int value): does nothing for any other port.
        routine __out_port
        MAR     *-
        LACL    *-
        choose_port OUT, written
written: ADRK   #2
        RET
