; Each mistake is reported once, at its place, and assembly goes on.
; RUN: echo earlier > %t.obj
; RUN: not c2xx-as %s -o %t.obj 2>&1 | grep -E '^[^ ]+: (error|note)' | FileCheck %s --implicit-check-not=error:
; RUN: grep -q earlier %t.obj
        .ref    far
        LACC    nowhere         ; CHECK: :[[#@LINE]]:17: error: 'nowhere' is not defined
        LACC    #FFh            ; CHECK: :[[#@LINE]]:18: error: {{.*}} must start with a digit
        LACC    #12z            ; CHECK: :[[#@LINE]]:18: error: '12z' is not an integer constant
        LACC    #100000000h     ; CHECK: :[[#@LINE]]:18: error: the constant does not fit in 32 bits
        LACL    #256            ; CHECK: :[[#@LINE]]:17: error: the constant must be from 0 to 255, not 256
        MPY     #4096           ; CHECK: :[[#@LINE]]:17: error: the constant must be from -4096 to 4095
        SACL    *,8             ; CHECK: :[[#@LINE]]:19: error: the shift must be from 0 to 7, not 8
        LDP     #7000h          ; CHECK: :[[#@LINE]]:17: error: there is no data page 28672
        LAR     AR0,AR1         ; CHECK: :[[#@LINE]]:17: error: wrong operands: LAR takes ARn,memory[,ARn] or ARn,#constant
        LT      5,AR1           ; CHECK: :[[#@LINE]]:17: error: wrong operands
        LACC    5 6             ; CHECK: :[[#@LINE]]:19: error: expected the end of the statement
        BCND    0,EQ,LT         ; CHECK: :[[#@LINE]]:22: error: 'LT' tests the same thing
        BCND    0,ZERO          ; CHECK: :[[#@LINE]]:19: error: 'ZERO' is not a condition
        SETC    HM              ; CHECK: :[[#@LINE]]:17: error: wrong operands: SETC takes INTM|OVM
        SACB                    ; CHECK: :[[#@LINE]]:9: error: {{.*}} the C5x has it
SFL     far                     ; CHECK: :[[#@LINE]]:1: error: 'SFL' in column 1 is a label
        name .set 1             ; CHECK: :[[#@LINE]]:9: error: the label 'name' must start in column 1
        .wrod   1               ; CHECK: :[[#@LINE]]:9: error: unknown directive '.wrod'
        .word   far*2           ; CHECK: :[[#@LINE]]:20: error: '*' cannot be applied to an address
        .word   far>>7          ; CHECK: :[[#@LINE]]:17: error: only LDP can take the page
page    .set    $>>7
        .def    page            ; CHECK: :[[#@LINE]]:17: error: 'page' stands for the page of an address
        .word   1/0             ; CHECK: :[[#@LINE]]:18: error: division by zero
        .word   (1              ; CHECK: :[[#@LINE]]:33: error: expected ')'
        .float  1e39            ; CHECK: :[[#@LINE]]:17: error: the constant is too large for a float
        .space  below           ; CHECK: :[[#@LINE]]:17: error: {{.*}} only symbols that are defined above
below   .set    16
below   .set    17              ; CHECK: :[[#@LINE]]:1: error: 'below' is already defined
                                ; CHECK-NEXT: :[[#@LINE-2]]: note: it was defined here
circle  .set    circle+1        ; CHECK: :[[#@LINE]]:17: error: the value of 'circle' depends on itself
        .sect   ".bss"          ; CHECK: :[[#@LINE]]:17: error: section '.bss' is uninitialized
        .align  3               ; CHECK: :[[#@LINE]]:17: error: the alignment must be a power of two
        .endif                  ; CHECK: :[[#@LINE]]:9: error: .endif without .if
        .endm                   ; CHECK: :[[#@LINE]]:9: error: .endm without .macro
        .eos                    ; CHECK: :[[#@LINE]]:9: error: .eos without .stag
shift   .macro  count
        LACC    *,count         ; CHECK: :[[#@LINE]]:19: error: the shift must be from 0 to 15, not 20
        .endm
        shift   20              ; CHECK-NEXT: :[[#@LINE]]: note: in the macro 'shift', used here
        .if     1               ; CHECK: error: the .if of line [[#@LINE]] has no .endif
