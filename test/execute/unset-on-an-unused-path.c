// In `a || b`, b need not be set where a holds. LLVM then computes `1 | undefined`, which is 1.
// RUN: %run-all-levels %s
#include <assert.h>

volatile int input, output;

#define WORK() (output = 1, output = 2, output = 3, output = 4, output = 5)

__attribute__((noinline, used)) void soil_the_stack(void) {
  volatile int words[8];
  for (int i = 0; i < 8; i++)
    words[i] = 0x7FFE;
}

__attribute__((noinline, used)) int either(int a) {
  int b;
  if (!a) {
    if (input) {
      b = 1;
      output = 6;
    } else {
      b = 0;
      input = 0;
    }
  }
  WORK(); /* too much to copy into each path */
  WORK();
  return a || b;
}

int main(void) {
  assert(either(0) == 0);
  soil_the_stack();
  assert(either(1) == 1);
}
