; The cases of the self-test. Each starts with DP = 0, OVM = 0, AR0 = 4, AR3 = 0, and AR2 current
; and pointing to M0. A name that starts with ? is an open corner: no document says what happens.

; One instruction, named by its text; or one whose only operand is M0.
form    .macro  text
        case    ":text:"
        :text:
        .endm

on_m0   .macro  mnemonic
        case    ":mnemonic:"
        :mnemonic: *
        .endm

; Three iterations of an instruction.
repeat  .macro  mnemonic,operands
        case    "RPT :mnemonic:"
        RPT     #2
        :mnemonic: :operands:
        .endm

        .sect   "spare"
spare:  .word   0,0,0,0
IN_SARAM .set    spare-8000h+0800h      ; the same words, as data

        case    "(nothing)"

; Loads, stores, addition and subtraction
        form    LACC *,5
        form    LACC *,16
        form    LACC #-3,9
        on_m0   LACL
        form    LACL #200
        on_m0   LACT
        on_m0   ZALR
        form    SACL *,3
        form    SACH *,7
        form    ADD *,15
        form    ADD *,16
        form    ADD #200
        form    ADD #-3,9
        on_m0   ADDS
        on_m0   ADDC
        on_m0   ADDT
        form    SUB *,15
        form    SUB *,16
        form    SUB #200
        form    SUB #-3,9
        on_m0   SUBS
        on_m0   SUBB
        on_m0   SUBT
        case    "SUBC"
        AND     #0FFFFh
        SPLK    #77,*
        SUBC    *
        RPT     #14
        SUBC    *

; Logic, shifts and tests
        on_m0   AND
        form    AND #-3,9
        form    AND #6,16
        on_m0   OR
        form    OR #-3,9
        form    OR #6,16
        on_m0   XOR
        form    XOR #-3,9
        form    XOR #6,16
        form    ABS
        form    CMPL
        form    NEG
        form    SFL
        form    SFR
        form    ROL
        form    ROR
        case    "NORM"
        NORM    *+
        NOP
        NOP
        form    BIT *,1
        on_m0   BITT

; The multiplier
        on_m0   LT
        on_m0   LTP
        on_m0   LTA
        on_m0   LTS
        on_m0   LTD
        on_m0   MPY
        form    MPY #-9
        on_m0   MPYU
        on_m0   MPYA
        on_m0   MPYS
        on_m0   SQRA
        on_m0   SQRS
        case    "MAC"
        MAC     inputs,*
        case    "MACD"
        MACD    inputs,*
        form    PAC
        form    APAC
        form    SPAC
        on_m0   SPL
        on_m0   SPH
        on_m0   LPH
        form    SPM 2

; Address registers and the data page
        form    LAR AR2,*+
        form    LAR AR3,#9
        case    "LAR long"
        LAR     AR3,#999
        form    SAR AR2,*+
        form    NOP
        case    "MAR"
        MAR     *0+
        MAR     *-,AR3
        MAR     *0-
        case    "?*BR0"
        MAR     *BR0+
        MAR     *BR0+,AR3
        MAR     *BR0-
        form    ADRK #200
        form    SBRK #200
        case    "CMPR"
        LAR     AR0,M1
        .eval   0,i
        .loop   4
        CMPR    i
        BCND    $+3,NTC
        ADD     #1<<i
        .eval   i+1,i
        .endloop
        on_m0   LDP
        form    LDP #300

; Status registers
        form    LST #0,*
        form    LST #1,*
        form    SST #0,*
        form    SST #1,*
        case    "SETC"
        SETC    OVM
        SETC    CNF
        SETC    SXM
        SETC    TC
        SETC    XF
        SETC    C
        case    "CLRC"
        CLRC    INTM
        CLRC    OVM
        CLRC    CNF
        CLRC    SXM
        CLRC    TC
        CLRC    XF
        CLRC    C
        SST     #0,*
        SETC    INTM

; Moves
        form    SPLK #9,*
        on_m0   DMOV
        case    "BLDD from"
        BLDD    #M1,*
        case    "BLDD to"
        BLDD    *,#M2
        case    "BLPD"
        BLPD    #inputs,*
        case    "TBLR"
        LACC    #inputs
        TBLR    *
        case    "TBLW"
        LACC    #spare
        TBLW    *
        BLDD    #IN_SARAM,M2
        case    "IN, OUT"
        IN      *,WSGR
        OUT     *,WSGR
        SACL    *
        case    "PUSH"
        PUSH
        POPD    *
        case    "PSHD"
        PSHD    *
        POP
        case    "Stack depth"
        POPD    M1
        POPD    M2
        PUSH
        CMPL
        RPT     #6
        PUSH
        RPT     #8
        POP
        PSHD    M2
        PSHD    M1

; Control
        form    B $+2,*+
        case    "CALL"
        CALL    return,*-
        form    BANZ $+2
        case    "BANZ 0"
        MAR     *,AR3
        BANZ    $+2
        case    "BCND"

skip_if .macro  condition,bit
        BCND    $+3,condition
        ADRK    #bit
        .endm

        skip_if EQ,1
        skip_if NEQ,2
        skip_if LT,4
        skip_if GT,8
        skip_if LEQ,16
        skip_if GEQ,32
        skip_if C,64
        skip_if TC,128
        case    "CC"
        CC      return,C
        CC      return,NC
        case    "RETC"
        RETC    TC
        CMPL
        RETC    NTC
        case    "BACC"
        LACC    #$+3
        BACC
        case    "CALA"
        LACC    #return
        CALA
        case    "IDLE"
        SPLK    #2,IMR
        IDLE

; The timing of repeats, and of operands in SARAM
        case    "RPT m"
        SPLK    #2,M1
        RPT     M1
        SFL
        repeat  ADD,*+
        repeat  SACH,*+
        repeat  DMOV,*
        repeat  LDP,*+
        case    "RPT MAC"
        RPT     #2
        MAC     inputs,*+
        case    "RPT MACD"
        RPT     #2
        MACD    inputs,*
        case    "RPT BLDD"
        RPT     #2
        BLDD    #p_high,*+
        case    "RPT TBLR"
        LACC    #inputs
        RPT     #2
        TBLR    *+
        case    "RPT TBLW"
        LACC    #spare
        RPT     #2
        TBLW    *+
        case    "SARAM"
        LAR     AR2,#IN_SARAM
        SACH    *
        ADD     *

; Open corners
        case    "?SUBC < 0"
        OR      #8000h,16
        SUBC    *
        case    "?SUBC big"
        AND     #0FFFFh,15
        SPLK    #9000h,*
        SUBC    *

in_saram .macro  mnemonic,operands
        case    "?SARAM :mnemonic:"
        LAR     AR2,#IN_SARAM
        SACL    *+
        SPLK    #9,*-
        :mnemonic: :operands:
        ADDS    *
        .endm

        in_saram DMOV,*+
        in_saram LTD,*+
        in_saram MACD,inputs,*+
        case    "?RPT 300"
        SPLK    #299,*
        RPT     *
        MAR     *+

saturating .macro  text
        case    "?OVM :text:"
        SETC    OVM
        :text:
        .endm

        saturating ADD *,15
        saturating SUB *,15
        saturating ADD *,16
        saturating SUB *,16

overflowed .macro  name
        case    name
        SPLK    #5400h,*
        LST     #0,*
        .endm

        overflowed "BCND OV"
        BCND    $+2,OV
        overflowed "?BCND OV"
        BCND    $+2,OV,TC
        overflowed "?CC OV"
        CC      return,OV
        overflowed "?RETC OV"
        RETC    OV
        case    "?SST ARP"
        SST     #0,*,AR3
        case    "?NORM ARP"
        NORM    *+,AR3
        NOP
        NOP
        case    "?NORM AR"
        NORM    *+
        SAR     AR2,M1
        case    "?LST ARB"
        SPLK    #8400h,*
        MAR     *,AR3
        LST     #0,M0
        case    "?Prefetch"
        LACC    #fetched
        SPLK    #0B901h,*               ; LACL #1
        TBLW    *
        SPLK    #0B902h,*
        TBLW    *
fetched:
        LACL    #1

; These need vectors in RAM, or external memory.
        .if     EXTERNAL
        form    INTR 20
        form    TRAP
        form    NMI

IN_EXTERNAL .set    0F000h

external .macro  text
        case    "External :text:"
        LAR     AR2,#IN_EXTERNAL
        SACL    *
        :text:
        .endm

        external NOP
        external ADD *
        external SACH *
        external LAR AR3,*
        external SPLK #9,*
        external BLDD *,#M1
        external BLDD #M1,*
        external MAC inputs,*
        external RPT #2
        ADD     *
        external RPT #3
        SACH    *
        external DMOV *
        LACL    *

; The same addresses hold other code in B0.
        case    "?CNF"
        B       switch
        .sect   "outside"
switch: SETC    CNF
        LACL    #1
        ADD     #2
        ADD     #4
        RET
        .sect   "b0"
        NOP
        LACL    #10h
        ADD     #20h
        ADD     #40h
        RET

        .sect   "vectors"
        B       start
        .loop   40h-2
        RET
        .endloop
        .sect   "cases"
        .endif
