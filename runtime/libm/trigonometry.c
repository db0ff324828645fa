/* sin, cos and tan, of any finite angle. quick_sine.asm has the everyday ones.
 *
 * The angle is reduced by the method of Payne and Hanek: x * 2/pi counts quarter turns, and only
 * its last 2 whole bits and first 62 fraction bits matter, so only 96 bits of 2/pi take part. */
#include "wide.h"

#define QUARTER_PI_BITS 0x3F490FDBUL

/* The bits of 2/pi, after 32 zeros. */
static const __flash unsigned two_over_pi[] = {0,      0,      0xA2F9, 0x836E, 0x4E44, 0x1529,
                                               0xFC27, 0x57D1, 0xF534, 0xDDC0, 0xDB62, 0x9599,
                                               0x3C43, 0x9041, 0xFE51, 0x63AB};

/* The 96 bits of the table from bit `first` on. */
union window {
  unsigned words[7];
  struct {
    unsigned spare;
    uint64_t low;
    uint32_t high;
  };
};

static void read_window(union window *window, unsigned first) {
  const __flash unsigned *from = two_over_pi + first / 16;
  for (int i = LENGTH(window->words); i-- > 0;)
    window->words[i] = *from++;
  __c2xx_multiply_words(window->words, LENGTH(window->words), 1U << first % 16, 0);
}

/* Writes |x| as a number of quarter turns, which it returns, plus `rest`, within an eighth. */
static unsigned reduce(struct wide *rest, float x) {
  __c2xx_wide_load(rest, x);
  rest->sign = 0;
  if (magnitude_of(x) < QUARTER_PI_BITS)
    return 0;
  union window window;
  read_window(&window, rest->exponent + 6);
  uint32_t significand = rest->digits >> 8;
  uint64_t turns = __c2xx_multiply_64_32(window.low, significand);
  uint32_t high = (uint32_t)(turns >> WIDE_BITS) + window.high * significand;
  uint32_t low = (uint32_t)turns;
  unsigned quarters = (unsigned)((high + (1UL << 29)) >> 30);
  high -= (uint32_t)quarters << 30;
  if (high & SIGN_BIT) {
    rest->sign = NEGATIVE;
    high = ~high;
    low = ~low;
  }
  int shift = __builtin_clzl(high | 1);
  rest->digits = high << shift | low >> (WIDE_BITS - shift);
  rest->exponent = 2 - shift;
  __c2xx_wide_scale(rest, WIDE_HALF_PI);
  return quarters;
}

/* w = sin(w + quarters * pi/2) */
static void wide_sine(struct wide *w, unsigned quarters) {
  uint32_t square = __c2xx_wide_square(w);
  if (quarters & 1) {
    __c2xx_wide_set(w, __c2xx_cosine_series(square), 1);
    w->sign = 0;
  } else {
    __c2xx_wide_scale(w, __c2xx_sine_series(square), 1);
  }
  if (quarters & 2)
    w->sign ^= NEGATIVE;
}

static float no_angle(float x) {
  return is_nan(x) ? x : __c2xx_domain_error();
}

/* sin(|x| + quarters * pi/2) */
static float shifted_sine(float x, unsigned quarters) {
  if (!is_finite(x))
    return no_angle(x);
  struct wide w;
  quarters += reduce(&w, x);
  wide_sine(&w, quarters);
  return __c2xx_wide_round(&w);
}

float __c2xx_any_sine(float x) {
  return is_tiny(x) ? x : shifted_sine(x, sign_of(x) ? 2 : 0);
}

float __c2xx_any_cosine(float x) {
  return is_tiny(x) ? 1 : shifted_sine(x, 1);
}

float __c2xx_any_tangent(float x) {
  if (is_tiny(x))
    return x;
  if (!is_finite(x))
    return no_angle(x);
  struct wide w;
  unsigned quarters = reduce(&w, x);
  struct wide divisor = w;
  wide_sine(&w, quarters);
  wide_sine(&divisor, quarters + 1);
  __c2xx_wide_divide(&w, &divisor);
  w.sign ^= sign_of(x);
  return __c2xx_wide_round(&w);
}
