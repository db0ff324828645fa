/* Conversions between floats and long longs. The compiler calls these. */
#include "../internal.h"

/* Rounding needs the leading 25 bits, and whether any later one is set. */
static float from_magnitude(unsigned sign, uint64_t value) {
  uint32_t high = (uint32_t)(value >> 32), low = (uint32_t)value;
  if (high == 0)
    return with_sign(sign, bits_of((float)low));
  int shift = __builtin_clzl(high);
  uint32_t digits = high << shift | low >> 1 >> (31 - shift) | (low << shift != 0);
  return __c2xx_compose(sign, digits, 32 - shift);
}

float __float_from_u64(uint64_t value) {
  return from_magnitude(0, value);
}

float __float_from_s64(int64_t value) {
  return value < 0 ? from_magnitude(NEGATIVE, -(uint64_t)value) : from_magnitude(0, value);
}

/* Right modulo 2^64 for magnitudes below 2^64, which serves both types. Others saturate. */
uint64_t __float_to_u64(float x) {
  int exponent = biased_exponent_of(x) - EXPONENT_BIAS;
  uint64_t magnitude = INT64_MAX;
  if (exponent < 32)
    magnitude = (uint32_t)float_of(magnitude_of(x));
  else if (exponent < 64)
    magnitude = (uint64_t)((bits_of(x) & (HIDDEN_BIT - 1)) | HIDDEN_BIT)
                << (exponent - FRACTION_BITS);
  return sign_of(x) ? -magnitude : magnitude;
}

int64_t __float_to_s64(float x);
ALIAS(__float_to_s64, __float_to_u64);
