/* Text to floats (C11 7.22.1.3), correctly rounded however many digits there are.
 *
 * The first nine digits, scaled in 32 bits, give a float that is right or a little too small. It is
 * raised while the text lies beyond the exact halfway point to the next one. */
#include "digits.h"
#include "parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

OFFER(___c2xx_scan_float);

enum { ESTIMATE_DIGITS = 9, SMALLEST_POWER = -46, LARGEST_POWER = 38, EXPONENT_LIMIT = 3000 };

/* 10 / 16 and 8 / 10, as fractions of 2^32, rounded down. */
#define TEN_SIXTEENTHS 0xA0000000UL
#define EIGHT_TENTHS 0xCCCCCCCCUL

/* The digits of a number, as they stand in the text, perhaps with the point among them. */
struct numeral {
  const char *next; /* at first, the first that is not 0 */
  const char *end;
  int whole_digits; /* from that one to the point; negative if it comes later */
};

/* After the last digit, this gives zeros. */
static unsigned next_digit(struct numeral *numeral) {
  if (numeral->next < numeral->end && *numeral->next == '.')
    numeral->next++;
  return numeral->next < numeral->end ? __c2xx_digit_value(*numeral->next++) : 0;
}

/* Returns false if `text` starts with no digits of `base`. */
static bool parse_numeral(struct numeral *numeral, const char *text, unsigned base) {
  const char *at = text, *point = NULL, *first = NULL;
  for (;; at++) {
    if (*at == '.' && !point)
      point = at;
    else if (__c2xx_digit_value(*at) >= base)
      break;
    else if (*at != '0' && !first)
      first = at;
  }
  numeral->end = at;
  numeral->next = first = first ? first : at;
  numeral->whole_digits = at - first;
  if (point) {
    numeral->whole_digits = point - first + (first > point);
    text++;
  }
  return at > text;
}

/* Reads an exponent that starts with `letter`, if `*text` has one. */
static int parse_exponent(const char **text, char letter) {
  const char *at = *text;
  if (tolower(*at++) != letter)
    return 0;
  bool negative = *at == '-';
  int exponent = 0;
  for (at += negative || *at == '+'; isdigit(*at); *text = ++at)
    if (exponent < EXPONENT_LIMIT)
      exponent = exponent * 10 + *at - '0';
  return negative ? -exponent : exponent;
}

/* `power` is that of ten which the first digit counts. */
static uint32_t estimate(struct numeral numeral, int power) {
  uint32_t digits = 0;
  for (int i = 0; i < ESTIMATE_DIGITS; i++)
    digits = digits * 10 + next_digit(&numeral);
  int exponent = 0;
  for (power -= ESTIMATE_DIGITS - 1; power != 0;) {
    for (; !(digits & SIGN_BIT); digits <<= 1)
      exponent--;
    digits = __c2xx_multiply_high(digits, power > 0 ? TEN_SIXTEENTHS : EIGHT_TENTHS);
    exponent += power > 0 ? 4 : -3;
    power += power > 0 ? -1 : 1;
  }
  return bits_of(__c2xx_compose(0, digits, exponent));
}

/* Whether the number is nearer to the next float than to `magnitude`. */
static bool rounds_above(struct numeral numeral, int power, uint32_t magnitude) {
  struct digits halfway;
  halfway.base = 10;
  __c2xx_digits_start(&halfway, magnitude, true);
  int order = power - halfway.power;
  while (order == 0 && numeral.next < numeral.end)
    order = (int)next_digit(&numeral) - __c2xx_digits_next(&halfway);
  return order ? order > 0 : __c2xx_digits_done(&halfway) && (magnitude & 1);
}

static uint32_t decimal_value(const struct numeral *numeral, long exponent) {
  long power = numeral->whole_digits - 1 + exponent;
  if (power < SMALLEST_POWER)
    return 0;
  if (power > LARGEST_POWER)
    return INFINITY_BITS;
  uint32_t magnitude = estimate(*numeral, (int)power);
  while (magnitude < INFINITY_BITS && rounds_above(*numeral, (int)power, magnitude))
    magnitude++;
  return magnitude;
}

static uint32_t hexadecimal_value(struct numeral numeral, long exponent) {
  uint32_t digits = 0;
  for (int i = 0; i < 8; i++)
    digits = digits << 4 | next_digit(&numeral);
  while (numeral.next < numeral.end)
    digits |= next_digit(&numeral) != 0;
  exponent += 4L * numeral.whole_digits - 32;
  if (labs(exponent) > EXPONENT_LIMIT)
    return exponent < 0 ? 0 : INFINITY_BITS;
  return bits_of(__c2xx_compose(0, digits, (int)exponent));
}

/* Moves `*text` past `word`, in either case, if it starts with it. */
static bool skip_word(const char **text, const __flash char *word) {
  const char *at = *text;
  while (*word)
    if (tolower(*at++) != *word++)
      return false;
  *text = at;
  return true;
}

/* A NaN may be followed by a name in brackets. */
static void skip_nan_name(const char **text) {
  const char *at = *text;
  if (*at++ != '(')
    return;
  while (isalnum(*at) || *at == '_')
    at++;
  if (*at == ')')
    *text = at + 1;
}

/* Moves `*text` past a number without its sign, if there is one. */
static uint32_t parse_magnitude(const char **text) {
  static const __flash char inf[] = "inf", inity[] = "inity", nan[] = "nan", radix[] = "0x";
  if (skip_word(text, inf)) {
    skip_word(text, inity);
    return INFINITY_BITS;
  }
  if (skip_word(text, nan)) {
    skip_nan_name(text);
    return NAN_BITS;
  }
  struct numeral numeral;
  const char *after_radix = *text;
  bool hexadecimal = skip_word(&after_radix, radix) && parse_numeral(&numeral, after_radix, 16);
  if (!hexadecimal && !parse_numeral(&numeral, *text, 10))
    return 0;
  *text = numeral.end;
  int exponent = parse_exponent(text, hexadecimal ? 'p' : 'e');
  if (numeral.next == numeral.end)
    return 0;
  uint32_t magnitude =
      hexadecimal ? hexadecimal_value(numeral, exponent) : decimal_value(&numeral, exponent);
  if (magnitude == 0 || magnitude == INFINITY_BITS)
    errno = ERANGE;
  return magnitude;
}

float __c2xx_parse_float(const char *text, char **end) {
  bool negative;
  const char *start = __c2xx_parse_sign(text, &negative), *at = start;
  uint32_t magnitude = parse_magnitude(&at);
  if (end)
    *end = (char *)(at == start ? text : at);
  return with_sign(negative && at != start ? NEGATIVE : 0, magnitude);
}
ALIAS(strtof, __c2xx_parse_float);
ALIAS(strtod, __c2xx_parse_float);
ALIAS(strtold, __c2xx_parse_float);

double atof(const char *text) {
  return __c2xx_parse_float(text, NULL);
}
