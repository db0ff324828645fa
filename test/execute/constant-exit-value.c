// The counter's value after the loop is a constant, and reaches the exit through a phi with one
// argument.
// RUN: %run-all-levels %s
// RUN: c2xx-cc -O2 -Ospace --max-repeat=0 --legacy %s -o %t.out && c2xx-sim --check=all %t.out
#include <stdint.h>

static volatile unsigned long seen[3];
static volatile int any = 1;

__attribute__((noinline)) static void note(int place, unsigned long value) {
  seen[place] = value;
}

__attribute__((noinline)) void walk(int n) {
  uint8_t row[8] = {255, 239, 251, 178, 0, 1, 199, 197};
  unsigned sum = 0, steps = 0;
  row[1] = row[n & 7];
  uint8_t i = row[3];
  for (; i <= 252; i++) {
    int8_t j = 127;
    for (; j >= i - 1; j += 100) {
      sum = (sum * 3 + row[i & 7] + i) ^ j;
      if (++steps > 300)
        break;
    }
    sum += j;
    if (++steps > 300)
      break;
  }
  note(0, i);
  note(1, sum);
  note(2, steps);
}

int main(void) {
  walk(any);
  return seen[0] != 253 || seen[1] != 75 * 127 || seen[2] != 75;
}
