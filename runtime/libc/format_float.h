/* printf's conversions of floats, exact to any precision, with ties rounded to even.
 *
 * Rounding can change digits long after they were produced (0.1999...), and there is no room to
 * keep them all. So the digits are gone through twice: once to find where the rounded number ends,
 * and once to write it. */
#ifndef C2XX_RUNTIME_FORMAT_FLOAT_H
#define C2XX_RUNTIME_FORMAT_FLOAT_H

#include "digits.h"
#include "format.h"

struct real {
  struct formatter *f;
  uint32_t magnitude;
  int decimals;
  int length;    /* of the rounded digits, without the zeros at the end */
  bool round_up; /* the last of those digits is one more than `digits` has it */
  struct digits digits;
};

/* Any conversion of a float. The engine calls it. */
void __c2xx_format_fixed(struct formatter *f);

/* %a, %e and %g, of a finite number. */
void __c2xx_format_styled(struct real *r);

/* Rounds to `decimals` places after the one that is `first` places below the leading digit, and
 * starts again from that digit. */
void __c2xx_round_digits(struct real *r, int first);

/* Writes the number with its leading digit at the place `first` (0 is that of the units), and
 * `decimals` places after the point. `suffix` more characters will follow. */
void __c2xx_put_places(struct real *r, int first, int suffix);

/* In the case of the conversion's own letter. A digit stays as it is. */
void __c2xx_put_letter(struct formatter *f, char capital);

#endif
