/* IQ numbers to and from floats and text. */
#include "../libc/parse.h"
#include "iq.h"

enum { LONG_BITS = 32, MOST_DECIMALS = 9 };

iq_t iqn_from_float(float x, int bits) {
  if (magnitude_of(x) > INFINITY_BITS)
    return 0;
  uint32_t digits = bits_of(x) << (LONG_BITS - 1 - FRACTION_BITS) | SIGN_BIT;
  int shift = EXPONENT_BIAS + LONG_BITS - 1 - biased_exponent_of(x) - bits;
  return __c2xx_iq_result(digits, shift, sign_of(x));
}

float iqn_to_float(iq_t x, int bits) {
  unsigned exponent = bits << (FRACTION_BITS - 16);
  return x ? float_of(bits_of((float)x) - ((uint32_t)exponent << 16)) : 0;
}

/* A number in fixed point, of which two words are the fraction. */
union decimal {
  unsigned words[6];
  struct {
    uint32_t fraction, whole, more;
  };
};

char *iqn_to_text(char *text, iq_t x, int decimals, int bits) {
  uint32_t magnitude = magnitude_of_iq(x);
  union decimal number;
  number.fraction = magnitude << (LONG_BITS - bits);
  number.whole = magnitude >> bits;
  number.more = 0;
  decimals = decimals > MOST_DECIMALS ? MOST_DECIMALS : decimals;
#pragma MUST_ITERATE(0, 9)
  for (int i = 0; i < decimals; i++)
    __c2xx_multiply_words(number.words, LENGTH(number.words), 10, 0);
  unsigned *whole = number.words + 2;
  __c2xx_multiply_words(whole, 4, 1, number.fraction >= SIGN_BIT);

  char reversed[IQ_TEXT_WORDS], *next = text;
  int count = 0, words = __c2xx_significant_words(whole, 4);
  if (x < 0 && words)
    *next++ = '-';
#pragma MUST_ITERATE(0, 19)
  do {
    reversed[count++] = '0' + (words ? __c2xx_divide_words(whole, words, 10) : 0);
    words = __c2xx_significant_words(whole, words);
  } while (words || count <= decimals);
#pragma MUST_ITERATE(0, 19)
  while (count > 0) {
    if (count == decimals)
      *next++ = '.';
    *next++ = reversed[--count];
  }
  *next = '\0';
  return text;
}

static bool is_digit(char c) {
  return (unsigned)(c - '0') < 10;
}

iq_t iqn_from_text(const char *text, char **end, int bits) {
  bool negative = false;
  const char *first = __c2xx_parse_sign(text, &negative), *next = first;
  uint32_t whole = 0;
  for (; is_digit(*next); next++)
    whole = whole < SIGN_BIT / 8 ? whole * 10 + (*next - '0') : SIGN_BIT;
  bool has_point = *next == '.';
  const char *decimals = next += has_point;
  while (is_digit(*next))
    next++;
  if (end)
    *end = (char *)(next - first > has_point ? next : text);

  /* From the last decimal on, so that each division rounds down what the next one would. */
  union decimal number;
  number.fraction = 0;
  while (next > decimals) {
    number.words[2] = *--next - '0';
    __c2xx_divide_words(number.words, 3, 10);
  }
  if (whole >> (LONG_BITS - 1 - bits))
    return __c2xx_iq_result(0, -1, negative);
  return __c2xx_iq_result(whole << (bits + 1) | number.fraction >> (LONG_BITS - 1 - bits), 1,
                          negative);
}
