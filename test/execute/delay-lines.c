// A filter's sum and its shift become one run of MACD, whichever comes first, whichever way the
// coefficients run, and whether or not the array ends with the last tap.
// RUN: %run-all-levels %s
#include <assert.h>

enum { TAPS = 24 };

static const int gains[TAPS] = {3,  -5,  7,  11,  -13, 17,  19, -23, 29, 31,  -37, 41,
                                43, -47, 53, -59, 61,  -67, 71, 73,  79, -83, 89,  97};

#define SUM(gain)                                                                                  \
  for (int i = 0; i < TAPS; i++)                                                                   \
    sum += (long)line[i] * gains[gain];
#define SHIFT                                                                                      \
  for (int i = TAPS - 1; i > 0; i--)                                                               \
    line[i] = line[i - 1];
#define PUT line[0] = sample;

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are no expressions
#define FILTER(name, qualifier, size, steps)                                                       \
  __attribute__((noinline)) static long name(int sample) {                                         \
    static qualifier int line[size];                                                               \
    long sum = 0;                                                                                  \
    steps return sum;                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

// A volatile line is read and written as the source says.
#define PAIR(name, size, steps)                                                                    \
  FILTER(name, , size, steps)                                                                      \
  FILTER(name##_as_written, volatile, size, steps)

PAIR(sum_first, TAPS, PUT SUM(i) SHIFT)
PAIR(sum_first_crossed, TAPS, PUT SUM(TAPS - 1 - i) SHIFT)
PAIR(longer_line, TAPS + 2, PUT SUM(i) SHIFT)
PAIR(longer_line_crossed, TAPS + 2, PUT SUM(TAPS - 1 - i) SHIFT)
PAIR(shift_first, TAPS, SHIFT PUT SUM(i))
PAIR(shift_first_crossed, TAPS, SHIFT PUT SUM(TAPS - 1 - i))

#define AGREES(name) (name(sample) == name##_as_written(sample))

int main(void) {
  for (int sample = -15000; sample < 15000; sample += 1001) {
    assert(AGREES(sum_first) && AGREES(sum_first_crossed));
    assert(AGREES(longer_line) && AGREES(longer_line_crossed));
    assert(AGREES(shift_first) && AGREES(shift_first_crossed));
  }
}
