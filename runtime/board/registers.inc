; The LF240x's system, watchdog and serial registers, which share one data page.

SYSTEM_PAGE .set    7000h>>7
SCSR1   .set    7018h
SCSR2   .set    7019h
DINR    .set    701Ch
WDKEY   .set    7025h
SCICCR  .set    7050h
SCICTL1 .set    7051h
SCIHBAUD .set    7052h
SCILBAUD .set    7053h
SCICTL2 .set    7054h
SCIRXST .set    7055h
SCIRXBUF .set    7057h
SCITXBUF .set    7059h

; Codes for BIT, which counts from the top.
TX_READY .set    15-7                   ; of SCICTL2
TX_EMPTY .set    15-6
RX_ERROR .set    15-7                   ; of SCIRXST
RX_READY .set    15-6
SCI_RUNS .set    15-5                   ; of SCICTL1

SCI_HELD .set    03h                    ; values of SCICTL1
SCI_ON  .set    23h

; With DP at SYSTEM_PAGE.
feed_watchdog .macro
        SPLK    #55h,WDKEY
        SPLK    #0AAh,WDKEY
        .endm
