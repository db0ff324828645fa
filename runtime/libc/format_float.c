/* printf's conversions of floats, exact to any precision, with ties rounded to even.
 *
 * Rounding can change digits long after they were produced (0.1999...), and there is no room to
 * keep them all. So the digits are gone through twice: once to find where the rounded number ends,
 * and once to write it. */
#include "digits.h"
#include "format.h"

/* The compiler asks for this name wherever a float is a variable argument, which brings this file
 * into the link. It is a mere number, so the code still stays only if printf does. */
__asm__(" .def ___c2xx_format_float");
__asm__("___c2xx_format_float .set 0");

enum { DEFAULT_PRECISION = 6, MOST_DIGITS = 112 }; /* of any float */

struct rounded {
  struct digits digits;
  int length;    /* without the zeros at the end */
  bool round_up; /* the last of those digits is one more than `digits` has it */
};

/* Rounds to `count` digits, which may be 0 or less, and starts again from the first. */
static void round_digits(struct rounded *r, uint32_t magnitude, int count) {
  int digit = 0, without_nines = 0;
  r->length = 0;
  for (int i = 1; i <= count; i++) {
    digit = __c2xx_digits_next(&r->digits);
    if (digit != 0)
      r->length = i;
    if (digit != 9)
      without_nines = i;
  }
  int next = count < 0 ? 0 : __c2xx_digits_next(&r->digits);
  r->round_up = next > 5 || (next == 5 && ((digit & 1) || !__c2xx_digits_done(&r->digits)));
  int power = r->digits.power;
  if (r->round_up) {
    r->length = without_nines;
    if (without_nines == 0) { /* it becomes the next power of ten */
      r->length = 1;
      magnitude = 0;
      power++;
    }
  }
  __c2xx_digits_start(&r->digits, magnitude, false);
  r->digits.power = power;
}

static int next_digit(struct rounded *r) {
  if (r->length <= 0)
    return 0;
  return __c2xx_digits_next(&r->digits) + (--r->length == 0 && r->round_up);
}

/* Writes the number with its first digit at the place `first` (0 is that of the units), and
 * `decimals` places after the point. `suffix` more characters will follow. */
static void put_places(struct formatter *f, struct rounded *r, int first, int decimals,
                       int suffix) {
  bool point = decimals > 0 || (f->flags & FORMAT_ALTERNATE);
  int place = first > 0 ? first : 0;
  __c2xx_format_start(f, place + 1 + point + decimals + suffix);
  for (; place >= -decimals; place--) {
    __c2xx_format_put(f, '0' + (place > first ? 0 : next_digit(r)));
    if (place == 0 && point)
      __c2xx_format_put(f, '.');
  }
}

static void put_letter(struct formatter *f, char capital) {
  __c2xx_format_put(f, capital | (f->conversion & LOWER_CASE_BIT));
}

static void put_scientific(struct formatter *f, struct rounded *r, int decimals) {
  int power = r->digits.power;
  put_places(f, r, 0, decimals, sizeof "e+00" - 1);
  put_letter(f, 'E');
  __c2xx_format_put(f, power < 0 ? '-' : '+');
  unsigned tens = power < 0 ? -power : power;
  unsigned units = __c2xx_divide_words(&tens, 1, 10);
  __c2xx_format_put(f, '0' + tens);
  __c2xx_format_put(f, '0' + units);
}

static void put_not_finite(struct formatter *f, bool infinite) {
  f->flags &= ~FORMAT_ZEROS;
  __c2xx_format_start(f, sizeof "inf" - 1);
  put_letter(f, infinite ? 'I' : 'N');
  put_letter(f, infinite ? 'N' : 'A');
  put_letter(f, infinite ? 'F' : 'N');
}

void __c2xx_format_real(struct formatter *f, float value) {
  uint32_t magnitude = magnitude_of(value);
  __c2xx_format_sign(f, sign_of(value) && magnitude <= INFINITY_BITS);
  if (magnitude >= INFINITY_BITS) {
    put_not_finite(f, magnitude == INFINITY_BITS);
    return;
  }
  struct rounded r;
  __c2xx_digits_start(&r.digits, magnitude, false);
  char style = f->conversion | LOWER_CASE_BIT;
  int decimals = f->precision < 0 ? DEFAULT_PRECISION : f->precision;
  if (style == 'g' && decimals > 0)
    decimals--;
  int first = style == 'f' ? r.digits.power : 0;
  round_digits(&r, magnitude, decimals > MOST_DIGITS - first ? MOST_DIGITS : first + 1 + decimals);
  if (style == 'g') {
    if (r.digits.power >= -4 && r.digits.power <= decimals)
      style = 'f';
    if (!(f->flags & FORMAT_ALTERNATE))
      decimals = r.length - 1;
    if (style == 'f')
      decimals -= r.digits.power;
    if (decimals < 0)
      decimals = 0;
  }
  if (style == 'f')
    put_places(f, &r, r.digits.power, decimals, 0);
  else
    put_scientific(f, &r, decimals);
}
