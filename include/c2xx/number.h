/* Whole numbers as users write them, outside C. */
#ifndef C2XX_NUMBER_H
#define C2XX_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The value of an option: 511, 0x1FF or 1FFh. Leaves `number` alone unless all of `text` is one in
 * range. */
bool number_parse(const char *text, int64_t min, int64_t max, int64_t *number);

/* A constant of TI's assembler or linker: 400, 0x190, 190h, 620q or 110010000b. Digits with neither
 * prefix nor suffix count in `plain_base`. Returns the base, or 0 unless the `length` bytes are one
 * constant. Any value above 32 bits is given as 2^32. */
unsigned number_parse_ti(const char *text, size_t length, unsigned plain_base, uint64_t *number);

#endif
