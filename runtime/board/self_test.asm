; The self-test: runs each case of self_test_cases.inc from six states of the processor, times it
; with timer 1, and reports on the serial port where the chip differs from the simulator.
;
; It is built twice. With RECORDING=1 it expects nothing, and so reports everything; from that
; report, made on the simulator, self_test.cmake writes expected.inc. With EXTERNAL=1 it is for a
; board with RAM at program address 0. It is in assembly so as to rest on few instructions itself.

        .include "registers.inc"
        .def    start

MCRA    .set    7090h
T1CNT   .set    7401h
T1PR    .set    7403h
T1CON   .set    7404h
EVAIMRA .set    742Ch
IMR     .set    0004h
WSGR    .set    0FFFFh

; All variables are in B2, where a direct SST stores. First comes the state that a case finds and
; leaves. AR2 is current, and points to M0.
variable .macro  name
name    .usect  "b2",1
        .endm

        variable acc_high
        variable acc_low
        variable p_high
        variable p_low
        variable t
        variable st1
        variable M0
        variable M1
        variable M2
        variable st0
        variable ar2_after
        variable ar3_after
INPUT_WORDS .set    8
STATE_WORDS .set    12

        variable entry                  ; in the index
        variable code
        variable input
        variable started
        variable cycles
        variable overhead               ; the cycles of the first case, which is empty
        variable signature              ; of the states that a case leaves
        variable expected
        variable is_shown
        variable differs
        variable differences
        variable text
        variable number
        variable scratch

say     .macro  message
        .sect   "texts"
text?:  .string ":message:"
        .word   0
        .text
        LACC    #text?
        CALL    put_text
        .endm

        .if     RECORDING
DIVISOR .set    1                       ; the long report is then soon made
        .else
DIVISOR .set    129
        .include "expected.inc"
        .endif

        .text
start:  SETC    INTM
        CLRC    OVM
        CLRC    SXM
        SPM     0
        LDP     #0
        SPLK    #0,IMR
        .if     EXTERNAL
        SPLK    #49h,scratch            ; one wait state
        OUT     scratch,WSGR
        .endif

; After c2xx-load the port runs. After a debugger, it is set for 38,400 baud at 40 MHz.
        LDP     #SYSTEM_PAGE
        LACL    #44h                    ; the clocks of the port and of timer 1
        OR      SCSR1
        SACL    SCSR1
        BIT     SCICTL1,SCI_RUNS
        BCND    timer,TC
        SPLK    #44h,SCSR1
        SPLK    #7,SCICCR
        SPLK    #DIVISOR,SCILBAUD
        SPLK    #SCI_ON,SCICTL1
        LDP     #MCRA>>7
        SPLK    #3,MCRA
timer:  LDP     #T1CON>>7
        SPLK    #0FFFFh,T1PR
        SPLK    #1040h,T1CON            ; counts each cycle
        SPLK    #80h,EVAIMRA            ; from its first period on, a request waits for the case of IDLE
        LDP     #0
        CALL    put_newline
        say     "c2xx self-test :VERSION:, chip "
        BLDD    #DINR,number
        CALL    put_hex
        CALL    put_newline
        LACL    #0
        SACL    overhead
        SACL    differences
        SPLK    #index,entry

next_case:
        LACL    entry
        TBLR    code
        LACL    #0
        SACL    differs
        SACL    is_shown
        CALL    try
        LACL    overhead
        BCND    check_cycles,NEQ
        LACL    cycles
        SACL    overhead
check_cycles:
        LACL    entry
        ADD     #1
        TBLR    expected
        LACL    expected
        XOR     cycles
        BCND    check_results,EQ
        CALL    put_name
        say     "cycles "
        LACL    cycles
        CALL    put_decimal
        say     ", simulator "
        LACL    expected
        CALL    put_decimal
        CALL    put_newline
check_results:
        LACL    entry
        ADD     #2
        TBLR    expected
        LACL    expected
        XOR     signature
        BCND    count,EQ
        CALL    put_name
        say     "results "
        BLDD    #signature,number
        CALL    put_hex
        say     "differ"
        CALL    put_newline
        say     "  ACC       P         T    ST1  M0   M1   M2   ST0  AR2  AR3"
        CALL    put_newline
        SPLK    #1,is_shown
        CALL    try
count:  LACL    differences
        ADDS    differs
        SACL    differences
        LACL    entry
        ADD     #2
skip_name:
        ADD     #1
        TBLR    scratch
        BIT     scratch,0
        BCND    skip_name,NTC
        SACL    entry
        XOR     #index_end
        BCND    next_case,NEQ

        say     "Cases that differ: "
        LACL    differences
        CALL    put_decimal
        say     " of "
        LACC    #CASES
        CALL    put_decimal
        CALL    put_newline
        say     "End of self-test"
        CALL    put_newline
        LDP     #SYSTEM_PAGE
drain:  feed_watchdog
        BIT     SCICTL2,TX_EMPTY
        BCND    drain,NTC
        LDP     #0
        LACL    differences
        .def    C$$EXIT
C$$EXIT:
        LDP     #SYSTEM_PAGE
        feed_watchdog
        B       C$$EXIT

; Runs the case from each input. The signature is never 0.
try:    SPLK    #inputs,input
        SPLK    #1,signature
next_input:
        LDP     #SYSTEM_PAGE
        feed_watchdog
        LDP     #0
        LAR     AR2,#acc_high
        MAR     *,AR2
        LACL    input
        RPT     #INPUT_WORDS-1
        TBLR    *+
        ADD     #INPUT_WORDS
        SACL    input
        SACH    M2
        LAR     AR0,#4
        LAR     AR2,#M0
        LAR     AR3,#0
        LT      p_low
        MPY     #1
        LPH     p_high
        LT      t
        LACL    acc_low
        ADD     acc_high,16
        SPLK    #4400h,st0
        LST     #0,st0
        LST     #1,st1
        CALL    enter
        SST     #0,st0
        SST     #1,st1
        LDP     #0
        BLDD    #T1CNT,cycles
        SPLK    #0,IMR
        CLRC    OVM
        CLRC    SXM
        CLRC    CNF
        SETC    XF
        SPM     0
        SACH    acc_high
        SACL    acc_low
        SPH     p_high
        SPL     p_low
        MPY     #1
        SPL     t
        SAR     AR2,ar2_after
        SAR     AR3,ar3_after
        LACC    #0FE13h                 ; the reserved bits are left to the cases of SST
        AND     st1
        SACL    st1
        LACC    #0FBFFh
        AND     st0
        SACL    st0
        LACL    cycles
        SUBS    started
        SUBS    overhead
        SACL    cycles

        LAR     AR2,#acc_high
        LAR     AR3,#STATE_WORDS-1
        LACL    is_shown
        BCND    digest,EQ
        say     "  "
digest: MAR     *,AR2
        LT      signature
        MPY     #4093
        PAC
        ADDS    *
        SACH    scratch
        ADDS    scratch
        SACL    signature
        BLDD    *+,#number
        LACL    is_shown
        CC      put_hex,NEQ
        MAR     *,AR3
        BANZ    digest,*-
        LACL    is_shown
        CC      put_newline,NEQ
        LACL    input
        XOR     #inputs_end
        BCND    next_input,NEQ
        LACL    signature
        RETC    NEQ
        SPLK    #1,signature
        RET

enter:  PSHD    code
        BLDD    #T1CNT,started
return: RET

put_name:
        SPLK    #1,differs
        LACL    entry
        ADD     #3
        CALL    put_text
        say     ": "
        RET

put_newline:
        LACL    #13
        CALL    put
        LACL    #10
        B       put

; The text at ACC has two characters a word, and ends before a word that is 0 or an address.
put_text:
        SACL    text
        TBLR    scratch
        LACC    scratch,16
        RETC    LEQ
        LACC    scratch,8
        SACH    number
        LACL    number
        CALL    put
        LACL    #255
        AND     scratch
        CC      put,NEQ
        LACL    text
        ADD     #1
        B       put_text

; Four digits of `number`, and a blank.
put_hex:
        LAR     AR4,#3
digit:  LACC    number,4
        SACL    number
        SACH    scratch
        LACL    scratch
        SUB     #10
        BCND    numeral,LT
        ADD     #'A'-'0'-10
numeral:
        ADD     #'0'+10
        CALL    put
        MAR     *,AR4
        BANZ    digit,*-
        LACL    #' '
put:    LDP     #SYSTEM_PAGE
busy:   feed_watchdog
        BIT     SCICTL2,TX_READY
        BCND    busy,NTC
        SACL    SCITXBUF
        LDP     #0
        RET

; The digits of ACC wait where the state was.
put_decimal:
        LAR     AR4,#acc_high
split:  LAR     AR5,#0FFFFh
        MAR     *,AR5
tens:   MAR     *+
        SUB     #10
        BCND    tens,GEQ
        MAR     *,AR4
        ADD     #'0'+10
        SACL    *+
        SAR     AR5,scratch
        LACL    scratch
        BCND    split,NEQ
show:   MAR     *-
        LACL    *
        CALL    put
        SAR     AR4,scratch
        LACL    scratch
        XOR     #acc_high
        BCND    show,NEQ
        RET

; ACC, P, T, ST1, M0, M1. Between them they have each mode and flag both ways, and sums that carry
; and overflow.
inputs: .word   1234h,5678h,0FEDCh,0BA98h,0003h,47FCh,0A5C3h,0007h
        .word   0000h,0000h,0000h,8001h,0FFFFh,49FDh,0FFFFh,8000h
        .word   7FFFh,0FFFFh,4000h,0001h,7FFFh,4FFEh,7FFFh,0FFFFh
        .word   8000h,0000h,7FFFh,0FFFFh,8000h,41FFh,8000h,1357h
        .word   0FFFFh,0FFFFh,0FFFFh,0FFFFh,002Ch,4BFCh,0001h,0C0DEh
        .word   8000h,7FFFh,0123h,4567h,9ABFh,45FCh,6000h,0000h
inputs_end:

; Starts a case, and ends the one before. Its entry in the index has its address, the cycles and the
; signature that the simulator gives, and its name. Addresses are from 8000h, and so end a name.
case    .macro  name
        .sect   "index"
        .if     RECORDING
        .word   code?,0FFFFh,0
        .else
        .word   code?,CYCLES_:cases:,RESULTS_:cases:
        .endif
        .string ":name:"
        .eval   cases+1,cases
        .sect   "cases"
        .if     cases > 1
        RET
        .endif
code?:
        .endm

        .sect   "index"
index:  .eval   0,cases
        .include "self_test_cases.inc"
        RET
CASES   .set    cases
        .sect   "index"
index_end:
        .word   8000h
