// A sum or difference that is both tested and kept still wraps to a word.
// RUN: %run-all-levels %s
static volatile unsigned values[] = {0,  1,  2,      47,     48,     57,    58,
                                     59, 60, 0x7FFF, 0x8000, 0xFFFE, 0xFFFF};
enum { COUNT = sizeof values / sizeof *values };
static volatile unsigned seen;
unsigned kept;

#define TESTED(name, value, test)                                                                  \
  __attribute__((noinline)) static int name(unsigned x, unsigned y) {                              \
    unsigned sum = kept = (value);                                                                 \
    (void)y;                                                                                       \
    if (test)                                                                                      \
      return seen = sum, 1;                                                                        \
    return 0;                                                                                      \
  }                                                                                                \
  static int name##_is_right(volatile unsigned x, volatile unsigned y) {                           \
    volatile unsigned sum = (value);                                                               \
    return name(x, y) == (test) && kept == sum;                                                    \
  }

TESTED(counts_down, x - 1, sum == 0)
TESTED(counts_up, x + 1, sum < 60)
TESTED(wraps_to_zero, x + 1, sum == 0)
TESTED(meets_the_top, x - 2, sum == 0xFFFF)
TESTED(is_digit, x - '0', sum <= 9)
TESTED(is_above, x - y, x >= y)
TESTED(is_less, y - x, (int)x < (int)y)

int main(void) {
  for (int i = 0; i < COUNT * COUNT; i++) {
    unsigned x = values[i / COUNT], y = values[i % COUNT];
    if (!counts_down_is_right(x, y) || !counts_up_is_right(x, y) || !wraps_to_zero_is_right(x, y) ||
        !meets_the_top_is_right(x, y) || !is_digit_is_right(x, y) || !is_above_is_right(x, y) ||
        !is_less_is_right(x, y))
      return 1;
  }
  return 0;
}
