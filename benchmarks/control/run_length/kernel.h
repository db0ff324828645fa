/* Compress a log into pairs of a count and a value. Returns the words written. */
#include "../common.h"

MEASURED uint16_t kernel(uint16_t *restrict out, const uint16_t *in, uint16_t n);
