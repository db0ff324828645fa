/* A receiver that filters a burst, removes its spikes, transforms it and decodes it.
 *
 * Each of the four phases is unrolled for speed, so that together they are twice as large as the
 * chip's RAM. Exits with 0 if the checksum is right. */
#include <stdint.h>

enum { BURSTS = 3, BURST_WORDS = 256 };

#define EXPECTED 0xBF40U

#define TIMES_4(step, n) step(n) step((n) + 1) step((n) + 2) step((n) + 3)
#define TIMES_16(step, n)                                                                          \
  TIMES_4(step, n) TIMES_4(step, (n) + 4) TIMES_4(step, (n) + 8) TIMES_4(step, (n) + 12)
#define TIMES_32(step) TIMES_16(step, 0) TIMES_16(step, 16)

static int16_t burst[BURST_WORDS];
static uint16_t noise = 1, checksum;

/* A lattice of 32 all-pass stages, with coefficients in Q12. */

static int16_t delays[32];

#define STAGE(n)                                                                                   \
  {                                                                                                \
    int16_t inner = (int16_t)(sample - ((int32_t)delays[n] * (1500 - 90 * (n)) >> 12));            \
    sample = (int16_t)(delays[n] + ((int32_t)inner * (1500 - 90 * (n)) >> 12));                    \
    delays[n] = inner;                                                                             \
  }

static void equalize(void) {
  for (int i = 0; i < BURST_WORDS; i++) {
    noise = (uint16_t)(noise * 25173U + 13849U);
    int16_t sample = (int16_t)(noise >> 6) - 512;
    TIMES_32(STAGE)
    burst[i] = sample;
  }
}

/* The median of each 12 neighbours, by a sorting network of odd and even exchanges. */

enum { WINDOW = 12 };

static int16_t window[WINDOW];

#define EXCHANGE(n)                                                                                \
  if (window[n] > window[(n) + 1]) {                                                               \
    int16_t larger = window[n];                                                                    \
    window[n] = window[(n) + 1];                                                                   \
    window[(n) + 1] = larger;                                                                      \
  }
#define FIVE_PAIRS(n)                                                                              \
  EXCHANGE(n) EXCHANGE((n) + 2) EXCHANGE((n) + 4) EXCHANGE((n) + 6) EXCHANGE((n) + 8)
#define TWO_LAYERS FIVE_PAIRS(0) EXCHANGE(10) FIVE_PAIRS(1)

static void despike(void) {
  for (int i = 0; i + WINDOW <= BURST_WORDS; i++) {
    for (int k = 0; k < WINDOW; k++)
      window[k] = burst[i + k];
    TWO_LAYERS TWO_LAYERS TWO_LAYERS TWO_LAYERS TWO_LAYERS TWO_LAYERS;
    burst[i] = window[WINDOW / 2];
  }
}

/* A Walsh-Hadamard transform of each 32 neighbours, of which one term is kept. */

enum { POINTS = 32 };

static int16_t points[POINTS];

#define LOW_INDEX(n, span) ((n) / (span)*2 * (span) + (n) % (span))
#define BUTTERFLY(n, span)                                                                         \
  {                                                                                                \
    int16_t low = points[LOW_INDEX(n, span)], high = points[LOW_INDEX(n, span) + (span)];          \
    points[LOW_INDEX(n, span)] = (int16_t)((low + high) >> 1);                                     \
    points[LOW_INDEX(n, span) + (span)] = (int16_t)((low - high) >> 1);                            \
  }
#define SPAN_1(n) BUTTERFLY(n, 1)
#define SPAN_2(n) BUTTERFLY(n, 2)
#define SPAN_4(n) BUTTERFLY(n, 4)
#define SPAN_8(n) BUTTERFLY(n, 8)
#define SPAN_16(n) BUTTERFLY(n, 16)

static void despread(void) {
  for (int i = 0; i + POINTS <= BURST_WORDS; i++) {
    for (int k = 0; k < POINTS; k++)
      points[k] = burst[i + k];
    TIMES_16(SPAN_1, 0)
    TIMES_16(SPAN_2, 0) TIMES_16(SPAN_4, 0) TIMES_16(SPAN_8, 0) TIMES_16(SPAN_16, 0);
    burst[i] = points[i % POINTS];
  }
}

/* The path metrics of a Viterbi decoder with 64 states. */

enum { STATES = 64 };

static int16_t metrics[STATES], next_metrics[STATES];

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define ADD_COMPARE_SELECT(n)                                                                      \
  {                                                                                                \
    int16_t branch = (0x6996 >> (n) % 16 & 1) ? sum : difference;                                  \
    next_metrics[n] = LARGER(metrics[2 * (n)] + branch, metrics[2 * (n) + 1] - branch);            \
    next_metrics[(n) + STATES / 2] =                                                               \
        LARGER(metrics[2 * (n)] - branch, metrics[2 * (n) + 1] + branch);                          \
  }

static void decode(void) {
  for (int i = 0; i < BURST_WORDS; i += 2) {
    int16_t sum = burst[i] + burst[i + 1], difference = burst[i] - burst[i + 1];
    TIMES_32(ADD_COMPARE_SELECT)
    for (int state = 0; state < STATES; state++)
      metrics[state] = next_metrics[state] - next_metrics[0];
    checksum = (uint16_t)(checksum * 31U + (uint16_t)metrics[i % STATES]);
  }
}

int main(void) {
  for (int count = 0; count < BURSTS; count++) {
    equalize();
    despike();
    despread();
    decode();
  }
  return checksum != EXPECTED;
}
