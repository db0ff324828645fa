/* Add a product to a 32-bit total, with saturation, and return the high half. */
#include "../common.h"

MEASURED int16_t kernel(int32_t *total, int16_t gain, int16_t x);
