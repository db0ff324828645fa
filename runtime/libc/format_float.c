/* %f, and what the other conversions of floats share with it. */
#include "format_float.h"

// NOLINTNEXTLINE(readability-redundant-declaration)
__attribute__((weak)) __typeof__(__c2xx_format_styled) __c2xx_format_styled;

enum {
  DEFAULT_PRECISION = 6, /* which in hexadecimal is all that a float has */
  MOST_DECIMALS = 160,   /* that can be other than 0 */
};

void __c2xx_round_digits(struct real *r, int first) {
  struct digits *digits = &r->digits;
  int count = first + 1 + (r->decimals < MOST_DECIMALS ? r->decimals : MOST_DECIMALS);
  int base = digits->base, digit = 0, without_zeros = 0, without_nines = 0;
  for (int i = 0; i < count;) {
    digit = __c2xx_digits_next(digits);
    i++;
    if (digit != 0)
      without_zeros = i;
    if (digit != base - 1)
      without_nines = i;
  }
  /* The next digit against a half. What follows it, or an odd last digit, decides a tie. */
  int twice_next = count < 0 ? 0 : 2 * __c2xx_digits_next(digits);
  r->round_up = twice_next + ((digit & 1) | !__c2xx_digits_done(digits)) > base;
  r->length = r->round_up ? without_nines : without_zeros;
  int power = digits->power;
  if (r->round_up > r->length) { /* it becomes the next power of the base */
    r->length = 1;
    r->magnitude = 0;
    power++;
  }
  __c2xx_digits_start(digits, r->magnitude, false);
  digits->power = power;
}

void __c2xx_put_letter(struct formatter *f, char capital) {
  __c2xx_format_put(f, capital | (f->conversion & LOWER_CASE_BIT));
}

void __c2xx_put_places(struct real *r, int first, int suffix) {
  struct formatter *f = r->f;
  int last = -r->decimals, place = first > 0 ? first : 0;
  bool point = last | (f->flags & FORMAT_ALTERNATE);
  __c2xx_format_start(f, place + 1 + point - last + suffix);
  do {
    int digit = 0;
    if (place <= first && r->length) {
      digit = __c2xx_digits_next(&r->digits);
      if (--r->length == 0)
        digit += r->round_up;
    }
    __c2xx_put_letter(f, digit + (digit < 10 ? '0' : 'A' - 10));
    if (place == 0 && point)
      __c2xx_format_put(f, '.');
  } while (place-- > last);
}

void __c2xx_format_fixed(struct formatter *f) {
  struct real r;
  r.f = f;
  r.magnitude = magnitude_of(*f->argument);
  if (sign_of(*f->argument) && r.magnitude <= INFINITY_BITS)
    f->sign = '-';
  if (r.magnitude >= INFINITY_BITS) {
    static const __flash char names[] = "INF\0NAN";
    const __flash char *name = r.magnitude == INFINITY_BITS ? names : names + sizeof "INF";
    f->flags &= ~FORMAT_ZEROS;
    __c2xx_format_start(f, sizeof "INF" - 1);
    for (char c; (c = *name++);)
      __c2xx_put_letter(f, c);
    return;
  }
  r.decimals = f->precision < 0 ? DEFAULT_PRECISION : f->precision;
  r.digits.base = 10;
  if ((f->conversion | LOWER_CASE_BIT) != 'f' && __c2xx_format_styled) {
    __c2xx_format_styled(&r);
    return;
  }
  __c2xx_digits_start(&r.digits, r.magnitude, false);
  __c2xx_round_digits(&r, r.digits.power);
  __c2xx_put_places(&r, r.digits.power, 0);
}
