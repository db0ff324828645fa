; What the parts of the printf engine share: its frame, which format.h describes to C, and its
; registers.
;
;   AR2   at the format, or at the text of a value
;   AR3   where the next character goes
;   AR4   how many more fit there
;   AR5   in the frame; at WIDTH whenever a character is written
;   AR0   a count

        .include "routine.inc"

; The arguments of __c2xx_format.
ARGUMENTS .set  0                       ; at the last word that was taken
NEXT    .set    1                       ; the format at first; then AR3, while C runs
ROOM    .set    2                       ; AR4, likewise
TEXT    .set    3
STREAM  .set    4
OLD_AR0 .set    6

LENGTH  .set    7                       ; of all output, once the room is used up
FAILED  .set    8

; The conversion under way.
WIDTH   .set    9                       ; that is still to be filled
FLAGS   .set    10
SIGN    .set    11                      ; a character, or 0
RADIX   .set    12                      ; the x of 0x, or 0
PRECISION .set  13                      ; negative if there is none; later, the zeros to write
REST    .set    14                      ; of the format
LETTER  .set    15
BASE    .set    16
NUMBER  .set    17                      ; four words, the highest first
DIGITS_END .set NUMBER+4+22             ; of a long long in octal
FRAME_WORDS .set DIGITS_END

; Each flag is the bit that its character has, counting from the blank, but for ZEROS.
BLANK   .set    0
ZEROS   .set    1
ALTERNATE .set  '#'-' '
PLUS    .set    '+'-' '
LEFT    .set    '-'-' '

LOWER_CASE .set 'a'-'A'

; Moves the current register through the frame.
go      .macro  from, to
        .if     to > from
        ADRK    #to-from
        .else
        SBRK    #from-to
        .endif
        .endm

; TC = this flag of the current word.
flag    .macro  name, operand
        BIT     operand,15-name
        .endm

; A name that the compiler asks for, to bring this file into the link. It is a mere number, so the
; code still stays only if the engine does.
offer   .macro  name
        .def    name
name    .set    0
        .endm

; From AR5 current at LETTER: points AR2, which becomes current, at the next argument. Leaves AR5 at
; ARGUMENTS.
argument .macro
        go      LETTER, ARGUMENTS
        LACL    *
        SUB     #1
        SACL    *
        LAR     AR2,*,AR2
        .endm

; `routine` and `entry` for code that is assembled twice. The plain form yields to the full one.
variant .macro  name
        .sect   ".text::name:"
        .clink
        shared  name
        .endm

shared  .macro  name
        .if     FULL
        .def    name
        .else
        .weak   name
        .endif
name
        .endm
