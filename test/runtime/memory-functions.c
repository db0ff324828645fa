// memcpy, memmove, memset and memcmp at every length and overlap that their loops tell apart.
// RUN: %run-once %s
#include "Inputs/expect.h"

enum { SIZE = 90 };
static volatile int area[SIZE];
#define AT(index) ((void *)&area[index])

static void number(void) {
  for (int i = 0; i < SIZE; i++)
    area[i] = i;
}

static void check_move(void *(*move)(void *, const void *, size_t), int to, int from, int words) {
  number();
  EXPECT(move(AT(to), AT(from), words) == AT(to));
  for (int i = 0; i < 30; i++)
    EXPECT(area[i] == (i >= to && i < to + words ? i - to + from : i));
}

static void check_set(int words) {
  number();
  EXPECT(memset(AT(1), -2, words) == AT(1));
  for (int i = 0; i < SIZE; i++)
    EXPECT(area[i] == (i >= 1 && i <= words ? -2 : i));
}

int main(void) {
  for (int words = 0; words < 10; words++) {
    check_move(memcpy, 15, 2, words);
    check_move(memmove, 5, 6, words);
    check_move(memmove, 6, 5, words);
    check_move(memmove, 5, 5, words);
    check_move(memmove, 9, 5, words);
  }
  static const int lengths[] = {0, 1, 2, 31, 32, 33, 64, 65, 88};
  for (size_t i = 0; i < sizeof lengths; i++)
    check_set(lengths[i]);

  static unsigned low[] = {1, 0, 2}, high[] = {1, 0, 0xFFFF};
  EXPECT(memcmp(low, high, 0) == 0 && memcmp(low, high, 2) == 0);
  EXPECT(memcmp(low, high, 3) < 0 && memcmp(high, low, 3) > 0);
  EXPECT(memchr(high, -1, 3) == high + 2 && !memchr(high, -1, 2));
}
