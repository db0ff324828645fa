/* A float is laid out in fixed point, where every one of them is exact. Dividing the whole part by
 * the base gives its digits from the last; multiplying the fraction gives its from the first. */
#include "digits.h"

#include <string.h>

enum { WORD_BITS = 16 };

static void lay_out(unsigned *number, uint32_t magnitude, bool halfway) {
  int exponent = biased_exponent_of(float_of(magnitude));
  if (exponent > 0)
    magnitude -= (uint32_t)--exponent << FRACTION_BITS; /* leaves the hidden bit */
  uint32_t doubled = 2 * magnitude + halfway;
  unsigned position = DIGITS_FRACTION_WORDS * WORD_BITS + exponent - EXPONENT_BIAS - FRACTION_BITS;
  number += position / WORD_BITS;
  number[0] = (unsigned)doubled;
  number[1] = (unsigned)(doubled >> WORD_BITS);
  __c2xx_multiply_words(number, 3, 1U << position % WORD_BITS, 0);
}

void __c2xx_digits_start(struct digits *digits, uint32_t magnitude, bool halfway) {
  memset(digits->number, 0, sizeof digits->number);
  lay_out(digits->number, magnitude, halfway);
  unsigned *whole = digits->number + DIGITS_FRACTION_WORDS;
  int count = 0;
  for (int words = DIGITS_WHOLE_WORDS; (words = __c2xx_significant_words(whole, words));)
    digits->queue[count++] = __c2xx_divide_words(whole, words, digits->base);
  digits->queued = count;
  digits->power = count - 1;
  if (count > 0)
    return;
  if (__c2xx_digits_done(digits)) {
    digits->power = 0;
    return;
  }
  while (!(digits->queue[0] = __c2xx_digits_next(digits)))
    digits->power--;
  digits->queued = 1;
}

int __c2xx_digits_next(struct digits *digits) {
  if (digits->queued > 0)
    return digits->queue[--digits->queued];
  return __c2xx_multiply_words(digits->number, DIGITS_FRACTION_WORDS, digits->base, 0);
}

bool __c2xx_digits_done(const struct digits *digits) {
  return !__c2xx_significant_words((const unsigned *)digits->queue, digits->queued) &&
         !__c2xx_significant_words(digits->number, DIGITS_FRACTION_WORDS);
}
