// Comparisons with constants and products with powers of two are done in line, and give what the
// helpers give.
// RUN: %run-all-levels %s
#include <stdint.h>

union real {
  float value;
  uint32_t bits;
};

static const uint32_t magnitudes[] = {
    0,          1,          0x7FFFFF,   0x800000,   0x800001,   0xFFFFFF,   0x1000000,
    0x1FFFFFF,  0x2000000,  0x3FBFFFFF, 0x3FC00000, 0x3FC00001, 0x7DFFFFFF, 0x7E000000,
    0x7EFFFFFF, 0x7F000000, 0x7F7FFFFF, 0x7F800000, 0x7F800001, 0x7FC00000, 0x7FFFFFFF};

static volatile float unknown;

#define RELATIONS(x, k)                                                                            \
  (((x) < (k)) | ((x) <= (k)) << 1 | ((x) > (k)) << 2 | ((x) >= (k)) << 3 | ((x) == (k)) << 4)
#define COMPARES(k) (unknown = (k), RELATIONS(x, k) == RELATIONS(x, unknown))
#define SCALES(k) (unknown = (k), are_same(x * (k), x * unknown))

static int are_same(float a, float b) {
  return (union real){a}.bits == (union real){b}.bits || (a != a && b != b);
}

__attribute__((noinline)) static int is_right(float x) {
  return COMPARES(0.0F) && COMPARES(-0.0F) && COMPARES(1.5F) && COMPARES(-1.5F) &&
         COMPARES(0x1p-149F) && COMPARES(-0x1p-149F) && SCALES(2.0F) && SCALES(0.5F) &&
         SCALES(-8.0F) && SCALES(-0.125F) && SCALES(0x1p127F) && SCALES(0x1p-126F) &&
         SCALES(0x1p-127F) && SCALES(3.0F);
}

int main(void) {
  for (unsigned i = 0; i < sizeof magnitudes / sizeof *magnitudes; i++)
    for (uint32_t sign = 0; sign < 2; sign++)
      if (!is_right((union real){.bits = magnitudes[i] | sign << 31}.value))
        return 1 + (int)i;
  return 0;
}
