/* %a, %e and %g. */
#include "format_float.h"

OFFER(___c2xx_format_float);
__asm__(" .symdepend ___c2xx_format_decimals, ___c2xx_format_details");

static void put_scientific(struct real *r, int power) {
  struct formatter *f = r->f;
  unsigned digits[3], rest = power < 0 ? -power : power;
  int count = 0, fewest = f->radix ? 1 : 2;
  while (rest || count < fewest)
    digits[count++] = __c2xx_divide_words(&rest, 1, 10);
  __c2xx_put_places(r, 0, sizeof "e+" - 1 + count);
  __c2xx_put_letter(f, f->radix ? 'P' : 'E');
  __c2xx_format_put(f, power < 0 ? '-' : '+');
  while (count > 0)
    __c2xx_format_put(f, '0' + digits[--count]);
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

void __c2xx_format_styled(struct real *r) {
  struct formatter *f = r->f;
  char style = f->conversion | LOWER_CASE_BIT;
  int power_of_two = 0;
  if (style == 'a') {
    r->digits.base = 16;
    f->radix = f->conversion + ('x' - 'a');
    power_of_two = r->magnitude ? remove_exponent(&r->magnitude) : 0;
  }
  __c2xx_digits_start(&r->digits, r->magnitude, false);
  if (style == 'g' && r->decimals > 0)
    r->decimals--;
  __c2xx_round_digits(r, 0);
  int power = r->digits.power, decimals = r->decimals;
  bool is_fixed = style == 'g' && power >= -4 && power <= decimals;
  if (style == 'g' ? !(f->flags & FORMAT_ALTERNATE) : style == 'a' && f->precision < 0)
    decimals = r->length - 1;
  if (is_fixed)
    decimals -= power;
  r->decimals = decimals < 0 ? 0 : decimals;
  if (is_fixed)
    __c2xx_put_places(r, power, 0);
  else
    put_scientific(r, power + power_of_two);
}
