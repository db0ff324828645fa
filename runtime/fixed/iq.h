/* What the C files of the IQ functions share. */
#ifndef C2XX_RUNTIME_IQ_H
#define C2XX_RUNTIME_IQ_H

#include "../internal.h"

#include <c2xx/fixed.h>

/* magnitude / 2^shift, rounded and limited, and negated if `negative`. A shift below 0 is too large
 * a number. */
iq_t __c2xx_iq_result(uint32_t magnitude, int shift, bool negative);

static inline uint32_t magnitude_of_iq(iq_t x) {
  return x < 0 ? -(uint32_t)x : (uint32_t)x;
}

#endif
