// Loops that invite fusion or interchange compute what they do with neither, which is what the
// volatile counters of the second run give.
// RUN: %run-all-levels %s
#include <assert.h>

enum { ROWS = 23, COLUMNS = 29, LENGTH = 101 };
static unsigned grid[ROWS + 1][COLUMNS + 1], sums[COLUMNS], a[LENGTH + 1], b[LENGTH + 1];

#define BY_COLUMNS(counter)                                                                        \
  for (counter j = 0; j < COLUMNS; j++)                                                            \
    for (counter i = ROWS; i > 0; i--)
#define ALONG(counter) for (counter i = 0; i < LENGTH; i++)

#define DEFINE_RUN(name, counter)                                                                  \
  __attribute__((noinline)) static unsigned long name(void) {                                      \
    unsigned long total = 0;                                                                       \
    BY_COLUMNS(counter) grid[i][j] = i * 31 + j;                                                   \
    BY_COLUMNS(counter) grid[i][j] += grid[i - 1][j + 1] * 3;                                      \
    BY_COLUMNS(counter) sums[j] = sums[j] * 5 + grid[i][j];                                        \
    BY_COLUMNS(counter) total += grid[i][j];                                                       \
    BY_COLUMNS(counter) total = total * 3 + (grid[i][j] ^ sums[j]);                                \
    ALONG(counter) a[i] = i * i;                                                                   \
    ALONG(counter) b[i + 1] = a[i] + b[i];                                                         \
    ALONG(counter) a[i] ^= b[i];                                                                   \
    ALONG(counter) b[i] += a[i + 1];                                                               \
    ALONG(counter) total = total * 3 + b[i];                                                       \
    return total;                                                                                  \
  }

DEFINE_RUN(optimized, int)
DEFINE_RUN(plain, volatile int)

static void clear(unsigned *words, unsigned count) {
  while (count--)
    *words++ = 0;
}

int main(void) {
  unsigned long expected = plain();
  clear(sums, sizeof sums);
  clear(b, sizeof b);
  assert(optimized() == expected);
  return 0;
}
