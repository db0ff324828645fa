; void pause(void), in a section whose name COFF0 cannot hold
        .def    _pause
        .bss    length,1
        .sect   "long_pause"
_pause: LDP     #length
        LAR     AR2,length
        MAR     *,AR2
again:  BANZ    again,*-
        MAR     *,AR1
        RET
