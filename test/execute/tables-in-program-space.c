// Constant tables and switch tables give the same values wherever the optimizer leaves them.
// RUN: %run-all-levels %s
#include <assert.h>

struct entry {
  long weight;
  const char *name;
  int (*action)(int);
};

static int days(int month) {
  switch (month) {
  case 2:
    return 28;
  case 4:
  case 6:
    return 30;
  case 1:
  case 3:
  case 5:
    return 31;
  default:
    return -1;
  }
}

static const struct entry entries[] = {{70000, "first", 0}, {-2, "second", days}};
static const int taps[] = {3, -1, 4, -1, 5, -9, 2, 6};
int samples[] = {1, 2, 3, 4, 5, 6, 7, 8};
volatile int one = 1;

int main(void) {
  struct entry copy = entries[one - 1];
  assert(copy.weight == 70000 && copy.name[1] == 'i' && !copy.action);
  assert(entries[one].action(one + 1) == 28 && days(one + 5) == 30 && days(-one) == -1);
  samples[one] = 0;
  long sum = 0;
  for (int i = 0; i < 8; i++)
    sum += (long)taps[i] * samples[i];
  for (const int *tap = taps + one; tap < taps + 8; tap += 2)
    sum += *tap;
  assert(sum == 39);
  return 0;
}
