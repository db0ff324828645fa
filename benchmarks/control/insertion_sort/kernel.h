/* Sort a few samples in place. */
#include "../common.h"

MEASURED void kernel(int16_t *a, uint16_t n);
