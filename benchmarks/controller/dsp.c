/* Signal processing in C. */
#include "dsp.h"

#include "board.h"

void dsp_store(int *first) {
  for (int channel = 0; channel < CHANNELS; channel++)
    first[channel * POINTS] = (int)(RESULT(channel) >> 4) - 2048;
}

/* Rounds down. For less than 2^26. */
static unsigned square_root(long square) {
  int root = 0;
  for (int bit = 1 << 12; bit; bit >>= 1) {
    int trial = root + bit;
    if ((long)trial * trial <= square)
      root = trial;
  }
  return root;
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
    levels[channel].root = square_root(squares - (long)sum * (sum >> 4));
  }
}

long dsp_product(const int *x, const int *y) {
  long sum = 0;
  for (int i = 0; i < POINTS; i++)
    sum += (long)x[i] * y[i];
  return sum;
}
