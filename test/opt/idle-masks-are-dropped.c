// A mask goes where all that the memory can hold is known, or where a counter cannot wrap.
// RUN: c2xx-cc -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <stdint.h>

static const uint8_t table[] = {0, 7, 255, 9};
static int8_t offsets[8];
static uint8_t shared[8], widened[8];
const uint8_t *escaped = shared;

static __attribute__((noinline)) void put(int8_t *to, int value) {
  *to = (int8_t)value;
}

// CHECK-LABEL: define {{.*}} @_known(
// CHECK-NOT:   {{ and | shl }}
// CHECK:       ret
int known(int i, int j) {
  put(offsets + i, j);
  return table[i] + offsets[j];
}

// CHECK-LABEL: define {{.*}} @_reachable_by_others(
// CHECK:       and i16 {{.*}}, 255
int reachable_by_others(int i) {
  return shared[i];
}

// CHECK-LABEL: define {{.*}} @_written_as_words(
// CHECK:       and i16 {{.*}}, 255
int written_as_words(int i, int j) {
  ((char *)widened)[i] = (char)j;
  return widened[j];
}

// CHECK-LABEL: define {{.*}} @_counts_up(
// CHECK:       phi
// CHECK-NOT:   {{ and }}
// CHECK:       ret
void counts_up(volatile int *port, uint8_t count) {
  for (uint8_t i = 0; i < count; i++)
    *port = i;
}

// CHECK-LABEL: define {{.*}} @_counts_down(
// CHECK:       phi
// CHECK-NOT:   {{ and }}
// CHECK:       ret
void counts_down(volatile int *port, uint8_t count) {
  while (count--)
    *port = count;
}

// CHECK-LABEL: define {{.*}} @_may_wrap(
// CHECK:       phi
// CHECK:       and i16 {{.*}}, 255
void may_wrap(volatile int *port, uint8_t last) {
  for (uint8_t i = 0; i <= last; i++)
    *port = i;
}
