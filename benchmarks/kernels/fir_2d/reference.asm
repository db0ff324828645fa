        .include "../reference.inc"

SIZE    .set    8
PADDED  .set    SIZE+2

        shared  _mask,9
        shared  _image,PADDED*PADDED
        shared  _filtered,SIZE*SIZE

; With the mask's first word in T. AR2 takes a path through the window that ends where the next
; window starts; AR0 is the step between rows.
pixel   .macro  next
        MPY     *0+
        LTP     _mask+3
        MPY     *0+
        LTA     _mask+6
        MPY     *+
        LTA     _mask+7
        MPY     *+
        LTA     _mask+8
        MPY     *0-
        LTA     _mask+5
        MPY     *-
        LTA     _mask+4
        MPY     *0-
        LTA     _mask+1
        MPY     *+
        LTA     _mask+2
        MPY     *-,AR3
        LTA     _mask
        SACH    *+,1,next
        .endm

        kernel
        LAR     AR3,#_filtered
        LAR     AR7,#SIZE-1
        .if     FAST
        SAR     AR0,*,AR2
        LDP     #_mask
        LAR     AR0,#PADDED
        LAR     AR2,#_image-2
        LT      _mask
row     ADRK    #2
        .loop   SIZE-1
        pixel   AR2
        .endloop
        pixel   AR7
        BANZ    row,*-,AR2
        MAR     *,AR1
        LAR     AR0,*
        .else
        LAR     AR2,#_image-(PADDED-3)
row     MAR     *,AR2
        LAR     AR6,#SIZE-1
column  LAR     AR4,#_mask
        LAR     AR5,#2
        LACL    #0
line    ADRK    #PADDED-3
        LT      *+,AR4
        MPY     *+,AR2
        LTA     *+,AR4
        MPY     *+,AR2
        LTA     *+,AR4
        MPY     *+,AR5
        APAC
        BANZ    line,*-,AR2
        SBRK    #3*PADDED-1
        MAR     *,AR3
        SACH    *+,1,AR6
        BANZ    column,*-,AR2
        ADRK    #2
        MAR     *,AR7
        BANZ    row,*-,AR1
        .endif
        RET
