// The profiled build knows that `a` is not 0 where it is positive, so it does not test that and
// counts no run of the second arm. That arm is hot all the same, so its call is inlined.
// RUN: c2xx-cc %s -o %t.out && c2xx-sim %t.out --watchdog=off --profile=%t.prof
// RUN: c2xx-cc -Werror -S %s --profile-use=%t.prof -o - | FileCheck %s
// CHECK-NOT: CALL _second
// CHECK:     {{^}}_main:
volatile unsigned out;
volatile int limit = 300;

unsigned second(unsigned x) {
  return (x * 3 ^ out) + (x >> 2) + out * 5 + (out & x);
}

__attribute__((noinline)) void merge(int a, int b, int more) {
  while (a > 0 || (b > 0 && more)) {
    if (a == 0)
      out = b--;
    else
      out = second(a--);
  }
}

int main(void) {
  for (int i = 0; i < 20; i++)
    merge(limit, limit, limit);
}
