// A loop that copies within one array becomes a block move only if that gives the same words. Done
// through a volatile pointer, it stays as it is written.
// RUN: %run-all-levels %s
#include <assert.h>

enum { COUNT = 40, SIZE = COUNT + 8 };
int words[SIZE], wanted[SIZE];

static void number(void) {
  for (int i = 0; i < SIZE; i++)
    words[i] = wanted[i] = i;
}

static void compare(void) {
  for (int i = 0; i < SIZE; i++)
    assert(words[i] == wanted[i]);
}

#define CHECK(loop, to, from)                                                                      \
  number();                                                                                        \
  loop words[i + (to)] = words[i + (from)];                                                        \
  loop slow[i + (to)] = slow[i + (from)];                                                          \
  compare();

#define UPWARDS for (int i = 0; i < COUNT; i++)
#define DOWNWARDS for (int i = COUNT - 1; i >= 0; i--)

int main(void) {
  volatile int *slow = wanted;
  CHECK(UPWARDS, 0, 3)
  CHECK(UPWARDS, 5, 0)
  CHECK(DOWNWARDS, 0, 3)
  CHECK(DOWNWARDS, 5, 0)
  CHECK(DOWNWARDS, 1, 0)
}
