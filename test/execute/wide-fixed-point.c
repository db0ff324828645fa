// Products and clamped sums in long long give the same when they are done in longs.
// RUN: %run-all-levels %s
// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define APART __attribute__((noinline))

volatile int32_t longs[] = {0,          1,         -1,        0x7FFF,    0x8000,    0xFFFF,
                            0x12348765, -0x567890, INT32_MAX, INT32_MIN, 0x7FFF8000};
volatile int16_t words[] = {0, 1, -1, 12345, INT16_MAX, INT16_MIN};
volatile int64_t exact;

// CHECK-LABEL: define {{.*}}@_q15
// CHECK-NOT: i64
APART int32_t q15(int32_t a, int16_t k) {
  return (int32_t)(((int64_t)a * k + 0x4000) >> 15);
}

APART int32_t q8(int32_t a, int16_t k) {
  return (int32_t)(k * (int64_t)a >> 8);
}

APART int32_t q24(int32_t a, int16_t k) {
  return (int32_t)(((int64_t)a * k + 0x80FFFF) >> 24);
}

APART int16_t top(int32_t a) {
  return (int16_t)((int64_t)a * -30000 >> 32);
}

APART int32_t add(int32_t a, int32_t b) {
  int64_t sum = (int64_t)a + b;
  if (sum > INT32_MAX)
    return INT32_MAX;
  if (sum < INT32_MIN)
    return INT32_MIN;
  return (int32_t)sum;
}

APART int32_t subtract(int32_t a, int32_t b) {
  int64_t rest = (int64_t)a - b;
  return (int32_t)(rest < INT32_MIN ? INT32_MIN : rest > INT32_MAX ? INT32_MAX : rest);
}
// CHECK-LABEL: define {{.*}}@_is_clamped

APART int is_clamped(int32_t result) {
  return result == exact || (result == INT32_MAX && exact > 0 && exact > result) ||
         (result == INT32_MIN && exact < result);
}

int main(void) {
  for (unsigned i = 0; i < COUNT(longs); i++) {
    int32_t a = longs[i];
    for (unsigned j = 0; j < COUNT(words); j++) {
      int16_t k = words[j];
      exact = (int64_t)a * k;
      if (q15(a, k) != (int32_t)((exact + 0x4000) >> 15) || q8(a, k) != (int32_t)(exact >> 8) ||
          q24(a, k) != (int32_t)((exact + 0x80FFFF) >> 24))
        return 1;
    }
    exact = (int64_t)a * -30000;
    if (top(a) != (int16_t)(exact >> 32))
      return 2;
    for (unsigned j = 0; j < COUNT(longs); j++) {
      exact = (int64_t)a + longs[j];
      if (!is_clamped(add(a, longs[j])))
        return 3;
      exact = (int64_t)a - longs[j];
      if (!is_clamped(subtract(a, longs[j])))
        return 4;
    }
  }
  return 0;
}
