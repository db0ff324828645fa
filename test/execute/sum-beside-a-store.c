// A loop that sums may also store. The store stays, and only a shift by one word is a delay line.
// RUN: %run-all-levels %s
enum { COUNT = 24 };

static const int taps[COUNT] = {3, -1, 4, 1, -5, 9, 2, 6, -5, 3, 5, 8,
                                9, -7, 9, 3, 2,  3, 8, 4, -6, 2, 6, 4};
int samples[COUNT + 2], copies[COUNT];
volatile int seed = 7;

#define APART __attribute__((noinline))

APART long sum_and_copy(void) {
  long sum = 0;
  for (int i = 0; i < COUNT; i++) {
    sum += (long)samples[i] * taps[i];
    copies[i] = samples[i];
  }
  return sum;
}

APART long sum_and_clear(void) {
  long sum = 0;
  for (int i = 0; i < COUNT; i++) {
    sum += samples[i];
    copies[i] = 0;
  }
  return sum;
}

APART long sum_and_shift_by_two(void) {
  long sum = 0;
  for (int i = COUNT - 1; i >= 0; i--) {
    sum += (long)samples[i] * taps[i];
    samples[i + 2] = samples[i];
  }
  return sum;
}

static int holds_multiples(const volatile int *words, int step) {
  for (int i = 0; i < COUNT; i++) {
    if (words[i] != step * (i + 1))
      return 0;
  }
  return 1;
}

int main(void) {
  long products = 0;
  for (int i = 0; i < COUNT; i++)
    products += (long)(samples[i] = seed * (i + 1)) * taps[i];
  if (sum_and_copy() != products || !holds_multiples(copies, 7) || !holds_multiples(samples, 7))
    return 1;
  if (sum_and_clear() != 7 * COUNT * (COUNT + 1) / 2 || !holds_multiples(copies, 0))
    return 2;
  return sum_and_shift_by_two() != products || !holds_multiples(samples + 2, 7);
}
