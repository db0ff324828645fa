; The fields of printf for plain formats. See format_full.asm.

FULL    .set    0
        .include "libc/format.inc"
        .weak   P$$INTEGER
        offer   ___c2xx_format_fields
        .include "libc/format_fields.inc"
