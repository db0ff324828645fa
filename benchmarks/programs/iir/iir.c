/* IIR filters in fixed point: a DC blocker with a 32-bit state, an eighth-order Butterworth
 * low-pass in direct form I, and a notch in transposed form II. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x2D937E5B;

enum { SAMPLES = 128, SECTIONS = 4, CHANNELS = 2, Q = 14, DC_SHIFT = 6 };

struct coefficients {
  int16_t b0, b1, b2, a1, a2;
};

struct history {
  int16_t in1, in2, out1, out2;
};

struct channel {
  int32_t mean;
  struct history low[SECTIONS];
  int32_t notch1, notch2;
};

static const struct coefficients low_pass[SECTIONS] = {{1328, 2657, 1328, -14292, 3221},
                                                       {1415, 2830, 1415, -15222, 4498},
                                                       {1609, 3217, 1609, -17305, 7356},
                                                       {1959, 3917, 1959, -21073, 12523}};
static const struct coefficients notch = {15604, -28833, 15604, -28833, 14825};

static int16_t input[CHANNELS][SAMPLES], output[CHANNELS][SAMPLES];
static struct channel channels[CHANNELS];

static int16_t saturate(int32_t value) {
  if (value > INT16_MAX)
    return INT16_MAX;
  if (value < INT16_MIN)
    return INT16_MIN;
  return (int16_t)value;
}

static int16_t block_dc(struct channel *c, int16_t x) {
  int16_t y = x - (int16_t)(c->mean >> 16);
  c->mean += (int32_t)y * (1 << (16 - DC_SHIFT));
  return y;
}

static int16_t section(const struct coefficients *k, struct history *h, int16_t x) {
  int32_t sum = (int32_t)k->b0 * x + (int32_t)k->b1 * h->in1 + (int32_t)k->b2 * h->in2 -
                (int32_t)k->a1 * h->out1 - (int32_t)k->a2 * h->out2;
  h->in2 = h->in1;
  h->in1 = x;
  h->out2 = h->out1;
  h->out1 = saturate(sum >> Q);
  return h->out1;
}

static int16_t remove_hum(struct channel *c, int16_t x) {
  int16_t y = (int16_t)(((int32_t)notch.b0 * x + c->notch1) >> Q);
  c->notch1 = (int32_t)notch.b1 * x - (int32_t)notch.a1 * y + c->notch2;
  c->notch2 = (int32_t)notch.b2 * x - (int32_t)notch.a2 * y;
  return y;
}

static void filter_block(struct channel *c, const int16_t *in, int16_t *out) {
  for (int n = 0; n < SAMPLES; n++) {
    int16_t x = block_dc(c, in[n]);
    for (int i = 0; i < SECTIONS; i++)
      x = section(&low_pass[i], &c->low[i], x);
    out[n] = remove_hum(c, x);
  }
}

void bench_run(void) {
  for (int i = 0; i < CHANNELS; i++)
    filter_block(&channels[i], input[i], output[i]);
}

void bench_prepare(void) {
  for (int i = 0; i < CHANNELS; i++)
    for (int n = 0; n < SAMPLES; n++)
      input[i][n] = 3000 + bench_signed(14);
}

void bench_report(void) {
  for (int i = 0; i < CHANNELS; i++)
    bench_digest_all(output[i], SAMPLES);
}
