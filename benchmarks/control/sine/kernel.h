/* The Q15 sine of a 16-bit angle, interpolated between the entries of a table. */
#include "../common.h"

extern const int16_t table[65];

MEASURED int16_t kernel(uint16_t angle);
