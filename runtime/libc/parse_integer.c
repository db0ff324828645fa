/* Text to integers (C11 7.22.1), and TI's ltoa. One routine serves all sizes, on arrays of words.
 */
#include "parse.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

unsigned __c2xx_digit_value(int c) {
  unsigned digit = c - '0', letter = (c | ('a' - 'A')) - 'a';
  return digit < 10 ? digit : letter < NOT_A_DIGIT - 10 ? letter + 10 : NOT_A_DIGIT;
}

const char *__c2xx_parse_sign(const char *text, bool *negative) {
  while (isspace(*text))
    text++;
  *negative = *text == '-';
  return *negative || *text == '+' ? text + 1 : text;
}

/* Settles a base of 0, and skips 0x where it may stand. */
static const char *parse_radix(const char *text, int *base) {
  if ((*base == 0 || *base == 16) && text[0] == '0' && tolower(text[1]) == 'x' &&
      __c2xx_digit_value(text[2]) < 16) {
    *base = 16;
    return text + 2;
  }
  if (*base == 0)
    *base = text[0] == '0' ? 8 : 10;
  return text;
}

static void saturate(unsigned *value, int words, bool is_signed, bool negative) {
  errno = ERANGE;
  memset(value, is_signed && negative ? 0 : -1, words);
  if (is_signed)
    value[words - 1] ^= NEGATIVE;
}

void __c2xx_parse_integer(const char *text, char **end, int base, unsigned *value, int words,
                          bool is_signed) {
  bool negative;
  const char *first = parse_radix(__c2xx_parse_sign(text, &negative), &base), *at = first;
  unsigned overflow = 0;
  memset(value, 0, words);
  if (base < 2 || base > NOT_A_DIGIT)
    errno = EINVAL;
  else
    for (unsigned digit; (digit = __c2xx_digit_value(*at)) < (unsigned)base; at++)
      overflow |= __c2xx_multiply_words(value, words, base, digit);
  if (end)
    *end = (char *)(at == first ? text : at);
  if (negative)
    __c2xx_negate_words(value, words);
  if (is_signed && __c2xx_significant_words(value, words))
    overflow |= ((int)value[words - 1] < 0) != negative;
  if (overflow)
    saturate(value, words, is_signed, negative);
}

long strtol(const char *text, char **end, int base) {
  long value;
  __c2xx_parse_integer(text, end, base, (unsigned *)&value, sizeof value, true);
  return value;
}

unsigned long strtoul(const char *text, char **end, int base) {
  unsigned long value;
  __c2xx_parse_integer(text, end, base, (unsigned *)&value, sizeof value, false);
  return value;
}

long long strtoll(const char *text, char **end, int base) {
  long long value;
  __c2xx_parse_integer(text, end, base, (unsigned *)&value, sizeof value, true);
  return value;
}
ALIAS(strtoimax, strtoll);

unsigned long long strtoull(const char *text, char **end, int base) {
  unsigned long long value;
  __c2xx_parse_integer(text, end, base, (unsigned *)&value, sizeof value, false);
  return value;
}
ALIAS(strtoumax, strtoull);

/* atoi and atol need not notice an overflow, which makes them a fraction of the size. */
static long parse_decimal(const char *text) {
  bool negative;
  unsigned long value = 0;
  for (text = __c2xx_parse_sign(text, &negative); isdigit(*text); text++)
    value = value * 10 + (*text - '0');
  return (long)(negative ? -value : value);
}
ALIAS(atol, parse_decimal);

int atoi(const char *text) {
  return (int)parse_decimal(text);
}

long long atoll(const char *text) {
  return strtoll(text, NULL, 10);
}

int ltoa(long value, char *text) {
  char digits[sizeof "2147483648"], *digit = digits, *end = text;
  union integer rest = {.as_long = value < 0 ? -(unsigned long)value : (unsigned long)value};
  do
    *digit++ = '0' + __c2xx_divide_words(rest.words, sizeof value, 10);
  while (rest.as_long);
  if (value < 0)
    *end++ = '-';
  while (digit > digits)
    *end++ = *--digit;
  *end = '\0';
  return end - text;
}
