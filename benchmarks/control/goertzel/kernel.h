/* Goertzel power of one tone, with a Q14 coefficient. */
#include "../common.h"

MEASURED int32_t kernel(const int16_t *x, uint16_t n, int16_t coeff);
