// A loop waits for a handler also if its condition holds something that each iteration changes.
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=1000000 %s
#include "Inputs/timer.h"

#define APART __attribute__((noinline, used))

int pending, total, ticks, slots[4];
unsigned requests;

// The period varies, or a loop that reads and then clears could lose every tick between the two.
interrupt void tick(void) {
  REGISTER(T1PR) = 2000 + (ticks & 7);
  acknowledge_timer();
  pending = 1;
  requests = 4;
  ticks++;
}

APART void sum_in_local(void) {
  for (int seen = 0; seen < 3; pending = 0)
    seen += pending;
}

APART void sum_in_global(void) {
  for (total = 0; total < 3; pending = 0)
    total += pending;
}

APART void sum_without_clearing(void) {
  pending = 0;
  for (int seen = 0; seen < 3;)
    seen += pending;
}

APART void fill_slots(void) {
  for (int i = 0; i < 3; pending = 0) {
    slots[i] = i;
    i += pending;
  }
}

APART int scan_in_turn(void) {
  int line = 0;
  for (requests = 0; !(requests & 1U << line);)
    line = (line + 1) & 3;
  return line;
}

APART int wait_with_timeout(void) {
  unsigned spins = 0;
  pending = 0;
  while (!pending & (++spins < 20000))
    continue;
  return spins < 20000;
}

APART void wait_for_alternate(void) {
  ticks = 0;
  for (int wanted = 4; ticks < wanted; wanted ^= 1)
    continue;
}

int main(void) {
  start_timer(2003);
  sum_in_local();
  sum_in_global();
  sum_without_clearing();
  fill_slots();
  wait_for_alternate();
  return scan_in_turn() != 2 || !wait_with_timeout();
}
