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

enum {
  DEFAULT_PRECISION = 6, /* which in hexadecimal is all that a float has */
  MOST_DIGITS = 112,     /* of any float */
};

struct rounded {
  struct digits digits;
  int length;    /* without the zeros at the end */
  bool round_up; /* the last of those digits is one more than `digits` has it */
};

/* Rounds to `count` digits, which may be 0 or less, and starts again from the first. */
static void round_digits(struct rounded *r, uint32_t magnitude, int count) {
  int base = r->digits.base, digit = 0, without_nines = 0;
  r->length = 0;
  for (int i = 1; i <= count; i++) {
    digit = __c2xx_digits_next(&r->digits);
    if (digit != 0)
      r->length = i;
    if (digit != base - 1)
      without_nines = i;
  }
  int excess = (count < 0 ? 0 : 2 * __c2xx_digits_next(&r->digits)) - base; /* over a half */
  r->round_up = excess > 0 || (excess == 0 && ((digit & 1) || !__c2xx_digits_done(&r->digits)));
  int power = r->digits.power;
  if (r->round_up) {
    r->length = without_nines;
    if (without_nines == 0) { /* it becomes the next power of the base */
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

/* In the case of the conversion's own letter. A digit stays as it is. */
static void put_letter(struct formatter *f, char capital) {
  __c2xx_format_put(f, capital | (f->conversion & LOWER_CASE_BIT));
}

static void put_digit(struct formatter *f, int digit) {
  put_letter(f, digit < 10 ? '0' + digit : 'A' - 10 + digit);
}

/* Writes the number with its first digit at the place `first` (0 is that of the units), and
 * `decimals` places after the point. `suffix` more characters will follow. */
static void put_places(struct formatter *f, struct rounded *r, int first, int decimals,
                       int suffix) {
  bool point = decimals > 0 || (f->flags & FORMAT_ALTERNATE);
  int place = first > 0 ? first : 0;
  __c2xx_format_start(f, place + 1 + point + decimals + suffix);
  for (; place >= -decimals; place--) {
    put_digit(f, place > first ? 0 : next_digit(r));
    if (place == 0 && point)
      __c2xx_format_put(f, '.');
  }
}

static void put_scientific(struct formatter *f, struct rounded *r, int decimals, int power) {
  unsigned digits[3], rest = power < 0 ? -power : power;
  int count = 0, fewest = f->radix ? 1 : 2;
  while (rest || count < fewest)
    digits[count++] = __c2xx_divide_words(&rest, 1, 10);
  put_places(f, r, 0, decimals, sizeof "e+" - 1 + count);
  put_letter(f, f->radix ? 'P' : 'E');
  __c2xx_format_put(f, power < 0 ? '-' : '+');
  while (count > 0)
    put_digit(f, digits[--count]);
}

static void put_not_finite(struct formatter *f, bool infinite) {
  f->flags &= ~FORMAT_ZEROS;
  __c2xx_format_start(f, sizeof "inf" - 1);
  put_letter(f, infinite ? 'I' : 'N');
  put_letter(f, infinite ? 'N' : 'A');
  put_letter(f, infinite ? 'F' : 'N');
}

/* Scales a float other than 0 to lie from 1 up to 2, and returns the power of two that it was. */
static int remove_exponent(uint32_t *magnitude) {
  int power = -EXPONENT_BIAS;
  for (; *magnitude < HIDDEN_BIT; *magnitude *= 2)
    power--;
  power += biased_exponent_of(float_of(*magnitude));
  *magnitude = (*magnitude & (HIDDEN_BIT - 1)) | ONE_BITS;
  return power;
}

void __c2xx_format_real(struct formatter *f, float value) {
  uint32_t magnitude = magnitude_of(value);
  __c2xx_format_sign(f, sign_of(value) && magnitude <= INFINITY_BITS);
  if (magnitude >= INFINITY_BITS) {
    put_not_finite(f, magnitude == INFINITY_BITS);
    return;
  }
  struct rounded r;
  char style = f->conversion | LOWER_CASE_BIT;
  int power_of_two = 0, decimals = f->precision < 0 ? DEFAULT_PRECISION : f->precision;
  r.digits.base = 10;
  if (style == 'a') {
    r.digits.base = 16;
    f->radix = f->conversion + ('x' - 'a');
    power_of_two = magnitude ? remove_exponent(&magnitude) : 0;
  }
  __c2xx_digits_start(&r.digits, magnitude, false);
  if (style == 'g' && decimals > 0)
    decimals--;
  int first = style == 'f' ? r.digits.power : 0;
  round_digits(&r, magnitude, decimals > MOST_DIGITS - first ? MOST_DIGITS : first + 1 + decimals);
  bool is_fixed = style == 'g' && r.digits.power >= -4 && r.digits.power <= decimals;
  if (style == 'g' ? !(f->flags & FORMAT_ALTERNATE) : style == 'a' && f->precision < 0)
    decimals = r.length - 1;
  if (is_fixed)
    decimals -= r.digits.power;
  if (decimals < 0)
    decimals = 0;
  if (is_fixed || style == 'f')
    put_places(f, &r, r.digits.power, decimals, 0);
  else
    put_scientific(f, &r, decimals, r.digits.power + power_of_two);
}
