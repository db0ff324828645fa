/* The exact digits of a binary number, one after another. printf rounds them, and strtod compares
 * its text with them. */
#ifndef C2XX_RUNTIME_DIGITS_H
#define C2XX_RUNTIME_DIGITS_H

#include "../internal.h"

enum {
  DIGITS_FRACTION_WORDS = 10, /* down to 2^-160 */
  DIGITS_WHOLE_WORDS = 9,
  DIGITS_WHOLE_DIGITS = 39, /* of 2^128 */
};

/* digits.asm has this layout too. */
struct digits {
  int base;   /* 10 or 16, set before the start */
  int power;  /* of the base, that the first digit counts; that digit is 0 only in the number 0 */
  int queued; /* digits that are already worked out */
  char queue[DIGITS_WHOLE_DIGITS];                             /* they come from the end */
  unsigned number[DIGITS_FRACTION_WORDS + DIGITS_WHOLE_WORDS]; /* the rest, in fixed point */
};

/* Starts on the float with the bits `magnitude`, or on the number halfway to the next float. */
void __c2xx_digits_start(struct digits *digits, uint32_t magnitude, bool halfway);

/* After the last digit, this gives zeros. */
int __c2xx_digits_next(struct digits *digits);

/* Whether only zeros are left. */
bool __c2xx_digits_done(const struct digits *digits);

#endif
