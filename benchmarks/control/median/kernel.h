/* The median of three samples, which removes a single spike. */
#include "../common.h"

MEASURED int16_t kernel(int16_t a, int16_t b, int16_t c);
