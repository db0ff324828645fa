/* A 128-point radix-2 FFT in Q15, which halves at each stage, between a Hann window and a power
 * spectrum. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0xA8DA83F8;

enum { POINTS = 128, QUARTER = POINTS / 4 };

struct complex {
  int16_t re, im;
};

/* Three quarters of a turn, so that it also gives the cosines of half a turn. */
static const int16_t sine[3 * QUARTER] = {
    0,      1608,   3212,   4808,   6393,   7962,   9512,   11039,  12539,  14010,  15446,  16846,
    18204,  19519,  20787,  22005,  23170,  24279,  25329,  26319,  27245,  28105,  28898,  29621,
    30273,  30852,  31356,  31785,  32137,  32412,  32609,  32728,  32767,  32728,  32609,  32412,
    32137,  31785,  31356,  30852,  30273,  29621,  28898,  28105,  27245,  26319,  25329,  24279,
    23170,  22005,  20787,  19519,  18204,  16846,  15446,  14010,  12539,  11039,  9512,   7962,
    6393,   4808,   3212,   1608,   0,      -1608,  -3212,  -4808,  -6393,  -7962,  -9512,  -11039,
    -12539, -14010, -15446, -16846, -18204, -19519, -20787, -22005, -23170, -24279, -25329, -26319,
    -27245, -28105, -28898, -29621, -30273, -30852, -31356, -31785, -32137, -32412, -32609, -32728};

static int16_t samples[POINTS];
static struct complex data[POINTS];
static uint32_t power[POINTS / 2];
static int16_t peak_bin;

static void apply_window(void) {
  for (int i = 0; i < POINTS; i++) {
    int16_t cosine = sine[QUARTER + (i < POINTS / 2 ? i : POINTS - 1 - i)];
    int16_t weight = 0x3FFF - (cosine >> 1);
    data[i].re = (int16_t)((int32_t)samples[i] * weight >> 15);
    data[i].im = 0;
  }
}

static void reorder(struct complex *x, int count) {
  for (int i = 1, reversed = 0; i < count; i++) {
    int bit = count >> 1;
    for (; reversed & bit; bit >>= 1)
      reversed ^= bit;
    reversed |= bit;
    if (i < reversed) {
      struct complex old = x[i];
      x[i] = x[reversed];
      x[reversed] = old;
    }
  }
}

static void butterfly(struct complex *a, struct complex *b, int16_t cosine, int16_t sinus) {
  int16_t re = (int16_t)(((int32_t)b->re * cosine + (int32_t)b->im * sinus) >> 16);
  int16_t im = (int16_t)(((int32_t)b->im * cosine - (int32_t)b->re * sinus) >> 16);
  int16_t half_re = a->re >> 1, half_im = a->im >> 1;
  a->re = half_re + re;
  a->im = half_im + im;
  b->re = half_re - re;
  b->im = half_im - im;
}

static void transform(struct complex *x) {
  reorder(x, POINTS);
  for (int span = 1, step = POINTS / 2; span < POINTS; span *= 2, step /= 2)
    for (int k = 0; k < span; k++) {
      int16_t cosine = sine[k * step + QUARTER], sinus = sine[k * step];
      for (int i = k; i < POINTS; i += 2 * span)
        butterfly(&x[i], &x[i + span], cosine, sinus);
    }
}

static void find_peak(void) {
  peak_bin = 0;
  for (int i = 0; i < POINTS / 2; i++) {
    power[i] = (int32_t)data[i].re * data[i].re + (int32_t)data[i].im * data[i].im;
    if (power[i] > power[peak_bin])
      peak_bin = i;
  }
}

void bench_run(void) {
  apply_window();
  transform(data);
  find_peak();
}

void bench_prepare(void) {
  int period = 4 + bench_random() % 16;
  for (int i = 0; i < POINTS; i++)
    samples[i] = (i % period < period / 2 ? 12000 : -12000) + bench_signed(13);
}

void bench_report(void) {
  for (int i = 0; i < POINTS / 2; i++)
    bench_digest_long(power[i]);
  bench_digest(peak_bin);
}
