/* What the C files of the IQ functions share. */
#ifndef C2XX_RUNTIME_IQ_H
#define C2XX_RUNTIME_IQ_H

#include "../internal.h"

#include <c2xx/fixed.h>

/* magnitude / 2^shift, rounded and limited, and negated if `negative`. A shift below 0 is too large
 * a number. */
iq_t __c2xx_iq_result(uint32_t magnitude, int shift, bool negative);

/* a * b / 2^shift, rounded down, modulo 2^32. The shift is from 0 to 64. */
uint32_t __c2xx_product_bits(uint32_t a, uint32_t b, int shift);

static inline uint32_t magnitude_of_iq(iq_t x) {
  return x < 0 ? -(uint32_t)x : (uint32_t)x;
}

#endif
