// However a FIR filter spells its delay line, it is one run of MACD at -O4, and right.
// RUN: %run-all-levels %s
// RUN: c2xx-cc -O4 --no_inline %s -o %t.out
// RUN: c2xx-objdump -d %t.out | grep -c MACD | FileCheck %s
// RUN: c2xx-sim --check=all %t.out
// CHECK: 3
enum { TAPS = 12 };
static const int h[TAPS] = {3, -5, 7, 11, -13, 17, 19, -23, 29, 31, -37, 41};
static int first[TAPS], last[TAPS], during[TAPS];
volatile int one = 1;

static long shift_first(int sample) {
  long sum = 0;
  for (int i = TAPS - 1; i > 0; i--)
    first[i] = first[i - 1];
  first[0] = sample;
  for (int i = 0; i < TAPS; i++)
    sum += (long)h[i] * first[i];
  return sum;
}

static long shift_last(int sample) {
  long sum = 0;
  last[0] = sample;
  for (int i = 0; i < TAPS; i++)
    sum += (long)h[i] * last[i];
  for (int i = TAPS - 1; i > 0; i--)
    last[i] = last[i - 1];
  return sum;
}

static long shift_during(int sample) {
  long sum = 0;
  during[0] = sample;
  for (int i = TAPS - 1; i > 0; i--) {
    sum += (long)h[i] * during[i];
    during[i] = during[i - 1];
  }
  return sum + (long)h[0] * during[0];
}

// The answer to an impulse is the coefficients.
int main(void) {
  static const volatile int expected[TAPS + 2] = {3, -5, 7, 11, -13, 17, 19, -23, 29, 31, -37, 41};
  for (int n = 0; n < TAPS + 2; n++) {
    int sample = n ? 0 : 1000 * one;
    long answer = 1000L * expected[n];
    if (shift_first(sample) != answer || shift_last(sample) != answer ||
        shift_during(sample) != answer)
      return n + 1;
  }
  return 0;
}
