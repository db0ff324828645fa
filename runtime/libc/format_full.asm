; The fields and integers of printf are assembled twice. Without FULL they know only what most
; formats use: the flags - and 0, a width, the size l, the letters d, i, u, x, X, c, s and f, and a
; precision for the last two. lib/support/formats.c knows the same.

FULL    .set    1
        .include "libc/format.inc"
        offer   ___c2xx_format_details
        .include "libc/format_integer.inc"
        .include "libc/format_fields.inc"
