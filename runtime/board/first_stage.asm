; What c2xx-load sends to the LF240x's boot ROM. It keeps the serial port as the ROM has set it, and
; serves requests. All numbers go high byte first:
;
;   C2h, request, address (2 bytes), count of words (2), CRC of these five bytes (2)
;
; It answers 06h to a sound request, and 15h to a damaged one and to any other byte.
;
;   request 0  runs from the address; 1 sets CNF first
;   request 2  takes the words for program space, and answers their CRC; 3 for data space
;   request 4  answers the CRC of what program space holds; 5 of data space
;
; The CRC is CRC-16/CCITT, from FFFFh. The host links this file: "start" at 8080h, "swapped" and
; .text after it, and .bss wherever the image leaves room.

        .include "registers.inc"
        .ref    MEMORY_MAP              ; SCSR2's MP/MC bit, if the image needs it set

ACCEPTED .set    06h
REFUSED .set    15h

        .bss    request,1
        .bss    address,1
        .bss    word,1
        .bss    byte,1
        .bss    crc,1
        .bss    x,1

; Which byte of a word the ROM takes first is not known. These three words work either way:
;
;   as sent      AND #8079h,9; MAR *
;   swapped      LACL #0BFh; B 808Bh
        .sect   "start"
        .word   0BFB9h,8079h,8B80h
        B       body
        .space  16*(808Bh-8085h)

; The host swaps the bytes of this section, so it is code only if the ROM has swapped them again.
; It then puts the body right.
        .sect   "swapped"
        CLRC    SXM
        LDP     #word
        LAR     AR2,#body_end-body-1
        MAR     *,AR2
        LACC    #body
swap:   SACL    address
        TBLR    word
        LACC    word,8
        SACH    word
        OR      word
        SACL    word
        LACL    address
        TBLW    word
        ADD     #1
        BANZ    swap,*-
        B       body

; Flash, or external RAM, takes the ROM's place, and SARAM shows in both spaces.
        .text
body:   CLRC    OVM
        CLRC    SXM
        LDP     #SYSTEM_PAGE
        LACL    #44h
        AND     SCSR2
        OR      #MEMORY_MAP+0Bh
        SACL    SCSR2
        B       serve

refuse: LDP     #SYSTEM_PAGE
        BIT     SCICTL2,TX_READY        ; waiting here could lose the next byte
        BCND    serve,NTC
        SPLK    #REFUSED,SCITXBUF
serve:  CALL    get_byte
        SUB     #0C2h
        BCND    refuse,NEQ
        SPLK    #0FFFFh,crc
        CALL    get_byte
        SACL    request
        CALL    get_word
        SACL    address
        CALL    get_word
        LAR     AR2,word
        CALL    get_word
        LACL    crc                     ; 0 once it has taken in the header's own
        BCND    refuse,NEQ
        LACL    #ACCEPTED
        CALL    put_byte
        LAR     AR3,address
        SPLK    #0FFFFh,crc
        LACL    request
        SUB     #2
        BCND    more,GEQ

        LDP     #SYSTEM_PAGE
drain:  BIT     SCICTL2,TX_EMPTY
        BCND    drain,NTC
        feed_watchdog
        LDP     #request
        BIT     request,15
        LACL    address
        BCND    run,NTC
        SETC    CNF
run:    MAR     *,AR1
        BACC

; AR2 counts the words, and AR3 is their address.
each:   BIT     request,14
        BCND    read,NTC
        CALL    get_word
        BIT     request,15
        BCND    program,NTC
        SACL    *
        B       next
program:
        LACL    address
        TBLW    word
        B       next
read:   LDP     #SYSTEM_PAGE
        feed_watchdog
        LDP     #request
        BIT     request,15
        BCND    data,TC
        LACL    address
        TBLR    word
        B       sum
data:   LACL    *
        SACL    word
sum:    LACC    word,8
        SACH    byte
        CALL    add_to_crc
        LACL    #255
        AND     word
        SACL    byte
        CALL    add_to_crc
next:   MAR     *+
        SAR     AR3,address
more:   MAR     *,AR2
        BANZ    each,*-,AR3
        LACC    crc,8
        SACH    byte
        LACL    byte
        CALL    put_byte
        LACL    crc
        CALL    put_byte
        B       serve

; Leaves the word in ACC and in `word`.
get_word:
        CALL    get_byte
        SACL    word
        CALL    get_byte
        ADD     word,8
        SACL    word
        RET

; Leaves the byte in ACC. Only a reset of the port clears an error, and it would cut a byte that is
; being sent.
get_byte:
        LDP     #SYSTEM_PAGE
wait:   feed_watchdog
        BIT     SCIRXST,RX_READY
        BCND    take,TC
        BIT     SCIRXST,RX_ERROR
        BCND    wait,NTC
        BIT     SCICTL2,TX_EMPTY
        BCND    wait,NTC
        SPLK    #SCI_HELD,SCICTL1
        SPLK    #SCI_ON,SCICTL1
        B       wait
take:   LACL    #255
        AND     SCIRXBUF
        LDP     #byte
        SACL    byte

; x = crc >> 8 ^ byte; x ^= x >> 4; crc = crc << 8 ^ x << 12 ^ x << 5 ^ x
add_to_crc:
        LACC    crc,8
        SACL    crc
        SACH    x
        LACL    x
        XOR     byte
        SACL    x
        RPT     #3
        SFR
        XOR     x
        SACL    x
        XOR     crc
        SACL    crc
        LACC    x,5
        XOR     crc
        SACL    crc
        LACC    x,12
        XOR     crc
        SACL    crc
        LACL    byte
        RET

put_byte:
        LDP     #SYSTEM_PAGE
busy:   BIT     SCICTL2,TX_READY
        BCND    busy,NTC
        SACL    SCITXBUF
        LDP     #byte
        RET
body_end:
