/* A Viterbi decoder with soft decisions, for a code of rate 1/2 with 16 states, on a noisy packet.
 */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x3188A69D;

enum { DATA_BITS = 128, TAIL_BITS = 4, STEPS = DATA_BITS + TAIL_BITS, STATES = 1 << TAIL_BITS };
enum { FIRST_POLYNOMIAL = 023, SECOND_POLYNOMIAL = 033, WORD_BITS = 16, UNLIKELY = -4000 };

struct symbol {
  int16_t first, second; /* positive for a 1 */
};

/* The two bits that state i sends for a 0. Both polynomials have their end bits set, so a 1, or
 * the state half way round, sends the opposite. */
static const int16_t branch_bits[STATES / 2] = {0, 3, 0, 3, 1, 2, 1, 2};

static struct symbol received[STEPS];
static uint16_t message[DATA_BITS / WORD_BITS], decoded[DATA_BITS / WORD_BITS], decisions[STEPS];
static int16_t metrics[2][STATES], final_metric;

/* Adds, compares and selects. Bit s of the result says that state s came from the upper half. */
static uint16_t advance(int16_t *next, const int16_t *old, const struct symbol *symbol) {
  int16_t sum = symbol->first + symbol->second, difference = symbol->first - symbol->second;
  int16_t gains[] = {-sum, -difference, difference, sum};
  uint16_t chosen = 0, bit = 1;
  for (int i = 0; i < STATES / 2; i++) {
    int16_t gain = gains[branch_bits[i]];
    for (int input = 0; input < 2; input++) {
      int16_t lower = old[i] + gain, upper = old[i + STATES / 2] - gain;
      if (upper > lower) {
        *next++ = upper;
        chosen |= bit;
      } else
        *next++ = lower;
      bit <<= 1;
      gain = -gain;
    }
  }
  return chosen;
}

static void trace_back(void) {
  uint16_t state = 0;
  for (int step = STEPS - 1; step >= 0; step--) {
    if (step < DATA_BITS) {
      uint16_t *word = &decoded[step / WORD_BITS];
      *word = *word << 1 | (state & 1);
    }
    state = state >> 1 | (decisions[step] >> state & 1) << (TAIL_BITS - 1);
  }
}

void bench_run(void) {
  for (int state = 0; state < STATES; state++)
    metrics[0][state] = state ? UNLIKELY : 0;
  for (int step = 0; step < STEPS; step++)
    decisions[step] = advance(metrics[~step & 1], metrics[step & 1], &received[step]);
  final_metric = metrics[STEPS & 1][0];
  trace_back();
}

static int16_t transmit(uint16_t taps) {
  int16_t level = -24;
  for (; taps; taps &= taps - 1)
    level = -level;
  return level + bench_signed(6);
}

void bench_prepare(void) {
  uint16_t state = 0;
  bench_fill((int16_t *)message, COUNT(message), WORD_BITS);
  for (int step = 0; step < STEPS; step++) {
    state <<= 1;
    if (step < DATA_BITS)
      state |= message[step / WORD_BITS] >> step % WORD_BITS & 1;
    received[step].first = transmit(state & FIRST_POLYNOMIAL);
    received[step].second = transmit(state & SECOND_POLYNOMIAL);
  }
}

void bench_report(void) {
  for (int i = 0; i < COUNT(message); i++) {
    bench_digest(decoded[i]);
    bench_digest(decoded[i] ^ message[i]);
  }
  bench_digest(final_metric);
}
