; a mark of the link order
        .global _second
        .sect "marks"
_second: .word 0
