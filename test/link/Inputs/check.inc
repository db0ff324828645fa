; Macros for a main that checks data memory, and returns 1 at the first wrong word.

function .macro name
        .sect   ".text::name:"
        .clink
        .def    name
name
        .endm

expect  .macro  address, value
        LAR     AR2,#address
        MAR     *,AR2
        LACL    *,AR1
        XOR     #value
        BCND    same?,EQ
        LACL    #1
        RET
same?
        .endm

pass    .macro
        LACL    #0
        RET
        .endm
