// A variable of more than a page that is often accessed directly starts a page, and needs few LDPs.
// RUN: %run-all-levels --device=lf2407a %s
// RUN: c2xx-cc -O2 -S %s -o - | FileCheck %s
volatile int before[5], words[140];

#define SET(i) words[i] = (i)
#define FOUR(i) SET(i), SET((i) + 1), SET((i) + 2), SET((i) + 3)
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)

// CHECK-LABEL: _fill:
// CHECK-COUNT-2: LDP
// CHECK-NOT: LDP
// CHECK: RET
__attribute__((noinline)) void fill(void) {
  SIXTEEN(104), SIXTEEN(120);
}

int main(void) {
  before[0] = 1;
  fill();
  for (int i = 104; i < 136; i++)
    if (words[i] != i)
      return 1;
  return 0;
}
