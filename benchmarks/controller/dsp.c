/* Signal processing in C. */
#include "dsp.h"

#include "board.h"

#include <c2xx/fixed.h>

void dsp_store(int *first) {
  for (int channel = 0; channel < CHANNELS; channel++)
    first[channel * POINTS] = (int)(RESULT(channel) >> 4) - 2048;
}

void dsp_levels(const struct period *period, struct level levels[CHANNELS]) {
  for (int channel = 0; channel < CHANNELS; channel++) {
    const int *x = period->samples[channel];
    int sum = 0;
    long squares = 0;
    for (int i = 0; i < POINTS; i++)
      sum += x[i];
    for (int i = 0; i < POINTS; i++)
      squares += (long)x[i] * x[i];
    levels[channel].sum = sum;
    squares -= (long)sum * (sum >> 4); /* which rounding can take below 0 */
    levels[channel].root = squares > 0 ? q_isqrt(squares) : 0;
  }
}

long dsp_product(const int *x, const int *y) {
  long sum = 0;
  for (int i = 0; i < POINTS; i++)
    sum += (long)x[i] * y[i];
  return sum;
}
