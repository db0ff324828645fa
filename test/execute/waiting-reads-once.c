// In a loop that waits for a handler, a variable that the source reads once is read once. Else an
// interrupt between two reads would give one value two meanings.
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=1000000 %s
#include "Inputs/timer.h"

enum { TICKS = 200, PERIOD_CYCLES = 211 };

unsigned ticks, shared, first, second;

interrupt void tick(void) {
  acknowledge_timer();
  shared += 3;
  ticks++;
}

__attribute__((noinline)) static unsigned differences(void) {
  unsigned found = 0;
  while (ticks < TICKS) {
    unsigned seen = shared;
    first = seen + 5;
    second = seen ^ 9;
    found |= (*(volatile unsigned *)&first - 5) ^ (*(volatile unsigned *)&second ^ 9);
  }
  return found;
}

int main(void) {
  start_timer(PERIOD_CYCLES);
  return differences() != 0;
}
