/* The transform of n real numbers, from that of n / 2 complex ones: the even samples are the real
 * parts and the odd samples the imaginary parts. With Z that transform and m = n / 2,
 *
 *   E = (Z[k] + conj Z[m - k]) / 2,  O = (Z[k] - conj Z[m - k]) / 2j,  w = exp(-2 pi j k / n)
 *   X[k] = E + w O,  X[m - k] = conj (E - w O) */
#include "../internal.h"

#include <c2xx/fixed.h>

enum { FEWEST_POINTS = 8, MOST_POINTS = 1024 };

int q15_real_fft(q15_t *data, int points) {
  if (points < FEWEST_POINTS || points > MOST_POINTS || (points & (points - 1)))
    return false;
  /* Two samples at full scale would make a complex number longer than 1. */
  for (int i = 0; i < points; i++)
    data[i] >>= 1;
  struct q15_complex *low = (struct q15_complex *)data, *high = low + points / 2;
  q15_fft(low, points / 2);

  q15_t even = low->re, odd = low->im;
  low->re = q15_add(even, odd);
  low->im = q15_sub(even, odd);
  unsigned step = 0x4000U / (points / 4), angle = 0;
  for (int k = points / 4; k > 0; k--) {
    low++;
    high--;
    struct q15_rotation w = q15_sincos((q15_t)(angle += step));
    q15_t odd_re = q15_add(low->im, high->im), odd_im = q15_sub(high->re, low->re);
    long re = ((long)odd_re * w.cos + (long)odd_im * w.sin);
    long im = ((long)odd_im * w.cos - (long)odd_re * w.sin);
    long even_re = ((long)low->re << 15) + ((long)high->re << 15) + 0x8000;
    long even_im = ((long)low->im << 15) - ((long)high->im << 15);
    high->re = (q15_t)((even_re - re) >> 16);
    high->im = (q15_t)((im - even_im + 0x8000) >> 16);
    low->re = (q15_t)((even_re + re) >> 16);
    low->im = (q15_t)((im + even_im + 0x8000) >> 16);
  }
  return true;
}
