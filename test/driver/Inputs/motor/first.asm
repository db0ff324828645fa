; a mark of the link order
        .global _first
        .sect "marks"
_first: .word 0
