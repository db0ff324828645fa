/* The elementary functions of IQ numbers. Each brings its argument into the range of one of the
 * polynomials of libm/kernels.asm, as a fraction of 2^32. */
#include "iq.h"

#define TWO_OVER_PI 0xA2F9836EUL
#define QUARTER_PI 0xC90FDAA2UL
#define TAN_EIGHTH_PI 0x6A09E668UL
#define HALF_LOG2_E 0xB8AA3B29UL
#define LN_2 0xB17217F8UL
#define ROOT_HALF 0xB504F334UL

/* The two magnitudes, shifted so that bit 29 leads the larger. */
struct sides {
  uint32_t small, large;
  int shift; /* to the left */
  bool is_steep;
};

/* Returns false at the origin. */
static bool find_sides(struct sides *s, iq_t x, iq_t y) {
  uint32_t across = magnitude_of_iq(x), up = magnitude_of_iq(y);
  s->is_steep = up > across;
  uint32_t small = s->is_steep ? across : up, large = s->is_steep ? up : across;
  if (!large)
    return false;
  int zeros = __builtin_clzl(large);
  s->small = small << zeros >> 2;
  s->large = large << zeros >> 2;
  s->shift = zeros - 2;
  return true;
}

iq_t iq_magnitude(iq_t x, iq_t y) {
  struct sides s;
  if (!find_sides(&s, x, y))
    return 0;
  uint32_t small = s.small << 1, large = s.large << 1;
  iq_t square = (iq_t)(__c2xx_multiply_high(small, small) + __c2xx_multiply_high(large, large));
  return __c2xx_iq_result((uint32_t)iqn_sqrt(square, 30) << 1, s.shift + 1, false);
}

iq_t iqn_atan2(iq_t y, iq_t x, int bits) {
  struct sides s;
  if (!find_sides(&s, x, y))
    return 0;
  bool is_near_diagonal = s.small > __c2xx_multiply_high(s.large, TAN_EIGHTH_PI);
  if (is_near_diagonal) {
    s.large += s.small;
    s.small = s.large - 2 * s.small;
  }
  uint32_t t = iqn_div((iq_t)s.small, (iq_t)s.large, 32);
  uint32_t angle = __c2xx_multiply_high(t, __c2xx_atan_series(__c2xx_multiply_high(t, t))) >> 1;
  if (is_near_diagonal)
    angle = QUARTER_PI / 4 - angle;
  if (s.is_steep)
    angle = QUARTER_PI / 2 - angle;
  if (x < 0)
    angle = QUARTER_PI - angle;
  return __c2xx_iq_result(angle, 30 - bits, y < 0);
}

/* An angle is the sum of so many quarter turns and a rest, which is within an eighth. */
struct angle {
  uint32_t rest, square;
  unsigned quarters;
  bool is_behind; /* the rest is subtracted */
};

static void reduce(struct angle *a, iq_t radians, int bits) {
  uint32_t turn = __c2xx_product_bits(magnitude_of_iq(radians), TWO_OVER_PI, bits + 2);
  if (radians < 0)
    turn = -turn;
  a->quarters = (unsigned)((turn + (1UL << 29)) >> 16) >> 14;
  iq_t rest = (iq_t)(turn << 2);
  a->is_behind = rest < 0;
  a->rest = __c2xx_multiply_high(magnitude_of_iq(rest), QUARTER_PI) << 1;
  a->square = __c2xx_multiply_high(a->rest, a->rest);
}

/* The sine of the angle and `more` quarter turns. */
static iq_t sine_of(const struct angle *a, unsigned more, int bits) {
  unsigned quarters = a->quarters + more;
  bool negative = quarters & 2;
  if (quarters & 1)
    return __c2xx_iq_result(__c2xx_cosine_series(a->square), 31 - bits, negative);
  return __c2xx_iq_result(__c2xx_multiply_high(a->rest, __c2xx_sine_series(a->square)), 31 - bits,
                          negative != a->is_behind);
}

iq_t iqn_sin(iq_t angle, int bits) {
  struct angle a;
  reduce(&a, angle, bits);
  return sine_of(&a, 0, bits);
}

iq_t iqn_cos(iq_t angle, int bits) {
  struct angle a;
  reduce(&a, angle, bits);
  return sine_of(&a, 1, bits);
}

void iqn_sincos(iq_t angle, iq_t *sine, iq_t *cosine, int bits) {
  struct angle a;
  reduce(&a, angle, bits);
  *sine = sine_of(&a, 0, bits);
  *cosine = sine_of(&a, 1, bits);
}

iq_t iqn_exp(iq_t x, int bits) {
  enum { FAR_OUT_OF_RANGE = 64 }; /* as a power of two */
  uint32_t magnitude = magnitude_of_iq(x);
  uint32_t whole = __c2xx_product_bits(magnitude, HALF_LOG2_E, bits + 31);
  uint32_t fraction = __c2xx_product_bits(magnitude, HALF_LOG2_E, bits - 1);
  int power = whole < FAR_OUT_OF_RANGE ? (int)whole : FAR_OUT_OF_RANGE;
  if (x < 0) {
    power = ~power;
    fraction = ~fraction;
  }
  return __c2xx_iq_result(__c2xx_exp_series(__c2xx_multiply_high(fraction, LN_2)),
                          30 - bits - power, false);
}

/* With x = 2^k m: log x = k log 2 + 2 atanh s, where s = (m - 1) / (m + 1). */
iq_t iqn_log(iq_t x, int bits) {
  if (x <= 0)
    return IQ_MIN;
  int zeros = __builtin_clzl(x), k = 31 - zeros - bits;
  iq_t m = (iq_t)((uint32_t)x << zeros >> 2), one = 1L << 29;
  if (m >= (iq_t)(ROOT_HALF >> 2)) {
    one *= 2;
    k++;
  }
  uint32_t s = iqn_div((iq_t)magnitude_of_iq(m - one), m + one, 32);
  uint32_t part = __c2xx_multiply_high(s, __c2xx_atanh_series(__c2xx_multiply_high(s, s)));
  if (k == 0)
    return __c2xx_iq_result(part, 30 - bits, m < one);
  /* The sum has 30 fraction bits while it is below 4, and else 27. */
  unsigned count = k < 0 ? -k : k;
  int fewer_bits = 0;
  if (count > 5) {
    fewer_bits = 3;
    part >>= 3;
  }
  uint32_t sum = __c2xx_product_bits(count, LN_2, 2 + fewer_bits);
  sum += (m < one) == (k < 0) ? part : -part;
  int shift = 30 - fewer_bits - bits;
#pragma MUST_ITERATE(0, 3)
  for (; shift < 0 && sum < SIGN_BIT; shift++)
    sum *= 2;
  return __c2xx_iq_result(sum, shift, k < 0);
}
