; The integers of printf for plain formats. See format_full.asm.

FULL    .set    0
        .include "libc/format.inc"
        .symdepend ___c2xx_format_fields
        offer   ___c2xx_format_integers
        .include "libc/format_integer.inc"
