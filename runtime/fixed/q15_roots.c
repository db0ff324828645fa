/* What the Q15 library makes of the integer square root. */
#include "../internal.h"

#include <c2xx/fixed.h>

unsigned __q15_sum_squares(uint32_t *rest, const q15_t *samples, int count);

static q15_t limited_root(uint32_t square) {
  return square >> 30 ? Q15_MAX : (q15_t)q_isqrt(square);
}

q15_t q15_sqrt(q15_t x) {
  return x > 0 ? (q15_t)q_isqrt((uint32_t)(unsigned)x << 15) : 0;
}

q15_t q15_magnitude(q15_t x, q15_t y) {
  return limited_root((uint32_t)((long)x * x) + (uint32_t)((long)y * y));
}

q15_t q15_rms(const q15_t *samples, int count) {
  if (count <= 0)
    return 0;
  union integer sum;
  unsigned carries = __q15_sum_squares(&sum.as_long, samples, count) + (sum.words[1] >> 15);
  sum.words[1] = (sum.words[1] & 0x7FFF) | carries << 15;
  sum.words[2] = carries >> 1;
  __c2xx_divide_words(sum.words, 3, count);
  return limited_root(sum.as_long);
}
