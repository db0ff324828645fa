/* The values of terms on a fixed set of inputs. Terms that differ on one are told apart quickly,
 * and only those that agree on all are worth a proof. */
#include "terms.h"

enum { SAMPLES = 32, RANDOM_SAMPLES = 12 };

static uint64_t scrambled(uint64_t value) {
  value = (value ^ value >> 31) * 0x9E3779B97F4A7C15;
  value = (value ^ value >> 29) * 0xBF58476D1CE4E5B9;
  return value ^ value >> 32;
}

int64_t atom_evaluate(enum sum_kind kind, int64_t detail, int64_t x, int64_t y) {
  switch (kind) {
    /* clang-format off */
  case ATOM_QUOTIENT: return x >> detail;
  case ATOM_NEGATIVE: return x < 0;
  case ATOM_ZERO: return !(x & (two_to(detail) - 1));
  case ATOM_CLAMPED: return CLAMP(x, INT32_MIN, INT32_MAX);
  case ATOM_PRODUCT: return (int64_t)((uint64_t)x * (uint64_t)y);
  case ATOM_LOGIC: return bits_evaluate(detail, x, y) & WORD_MASK;
  case ATOM_POWER: return bits_evaluate(BITS_SHL, 1, x);
  case ATOM_SHIFTED: return x >> CLAMP(y, 0, LONG_BITS);
  case ATOM_STEP: return bits_evaluate(BITS_DIVIDE_STEP, x, y);
  default: return (int64_t)(scrambled(scrambled(detail + 1) + ((uint64_t)x << LONG_BITS | (uint32_t)y)) & WORD_MASK);
    /* clang-format on */
  }
}

/* Some are random. In the others, variables are often equal, small or at a border. */
static int64_t variable_sample(const struct sum *variable, unsigned index) {
  static const int64_t borders[] = {0, 1, -1, INT16_MAX, INT16_MIN, 2, 0, -1};
  uint64_t random = scrambled((uint64_t)variable->id * SAMPLES + index);
  struct interval range = variable->always;
  uint64_t size = range.max - range.min + 1;
  int64_t value = index < RANDOM_SAMPLES       ? (int64_t)(random >> 1)
                  : index < RANDOM_SAMPLES + 4 ? borders[index - RANDOM_SAMPLES]
                  : index % 2                  ? borders[random % G_N_ELEMENTS(borders)]
                                               : (int64_t)(random % 8);
  return range.min + (int64_t)(((uint64_t)value - (uint64_t)range.min) % size);
}

static const int64_t *samples_of(struct terms *terms, struct sum *sum) {
  static const int64_t zeros[SAMPLES];
  if (!sum || sum->samples)
    return sum ? sum->samples : zeros;
  int64_t *samples = sum->samples = ARENA_ARRAY(terms->arena, int64_t, SAMPLES);
  for (unsigned i = 0; sum->kind == SUM_LINEAR && i < sum->count; i++) {
    const int64_t *atom = samples_of(terms, sum->parts[i].atom);
    for (unsigned n = 0; n < SAMPLES; n++)
      samples[n] =
          (int64_t)((uint64_t)samples[n] + (uint64_t)sum->parts[i].factor * (uint64_t)atom[n]);
  }
  const int64_t *x = samples_of(terms, sum_of(sum->x)), *y = samples_of(terms, sum_of(sum->y));
  for (unsigned n = 0; sum->kind != SUM_LINEAR && n < SAMPLES; n++)
    samples[n] =
        sum->kind == ATOM_VARIABLE
            ? variable_sample(sum, n)
            : atom_evaluate(sum->kind, sum->detail, x[n] + sum->x.number, y[n] + sum->y.number);
  return samples;
}

bool term_seems_zero(struct terms *terms, struct bits term, unsigned bits, struct bits given) {
  const int64_t *values = samples_of(terms, sum_of(term)),
                *holds = samples_of(terms, sum_of(given));
  for (unsigned n = 0; n < SAMPLES; n++) {
    if ((holds[n] + given.number) & 1 &&
        ((uint64_t)values[n] + (uint64_t)term.number) & (two_to(bits) - 1))
      return false;
  }
  return true;
}

bool term_samples_agree(struct terms *terms, struct bits a, struct bits b) {
  const int64_t *x = samples_of(terms, sum_of(a)), *y = samples_of(terms, sum_of(b));
  for (unsigned n = 0; n < SAMPLES; n++) {
    if ((uint16_t)((uint64_t)x[n] + (uint64_t)a.number) !=
        (uint16_t)((uint64_t)y[n] + (uint64_t)b.number))
      return false;
  }
  return true;
}
