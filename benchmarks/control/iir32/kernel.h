/* First-order low-pass with a 32-bit state and a Q15 coefficient, rounded. */
#include "../common.h"

struct lowpass {
  int32_t y;
  int16_t k;
};
MEASURED int16_t kernel(struct lowpass *f, int16_t x);
