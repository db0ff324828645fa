// The helpers and the mathematical functions have bounds whatever their operands are.
// RUN: %compare --tight _integers=3 --tight _floats=8 --tight _functions=20 -- --device=flat %s
#include <math.h>

volatile int i = 30000, j = 7;
volatile unsigned u = 65535, v = 9;
volatile long a = 2000000000, b = -70000;
volatile unsigned long c = 0xFFFFFFFF, d = 0x10000;
volatile long long big = 0x123456789ABCDEF, small = 0x12345;
volatile float x = 0.7F, y = 1e-40F, result;

__attribute__((noinline)) long long integers(void) {
  return i / j + i % j + u / v + u % v + a / b + a % b + a * b + (long)(c / d + c % d) + (a << j) +
         (a >> j) + big * small + big / small + big % small + (big << j) + (big >> j);
}

__attribute__((noinline)) long floats(void) {
  result = (x + y) * (x - y) / x + y * x + y / x + (float)a + (float)c + (float)i + (float)big;
  return (long)x + (int)x + (x < y) + (long)(long long)x;
}

__attribute__((noinline)) void functions(void) {
  result = sinf(x) + cosf(x) + tanf(x) + sqrtf(x) + expf(x) + logf(x) + atan2f(x, x) + asinf(x) +
           powf(x, x) + floorf(x) + fmodf(x, 0.3F) + sinhf(x) + log10f(x);
}

int main(void) {
  integers();
  floats();
  functions();
  return 0;
}
