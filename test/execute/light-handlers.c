// A handler that saves only what it changes leaves the interrupted code as it was: here a sum of
// products that keeps values in ACC, P, T and address registers, and saturates with OVM set.
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=2000000 -DWORK=0 %s
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=2000000 -DWORK=1 %s
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=2000000 -DWORK=2 %s
#include "Inputs/timer.h"
#include <c2xx.h>

#ifndef WORK
#define WORK 2
#endif

enum { COUNT = 24, TICKS = 600, PERIOD_CYCLES = 257 };

volatile int ticks, history[8];
volatile long wrapped = 0x7FFFFF00;
int x[COUNT], y[COUNT];

interrupt void tick(void) {
  acknowledge_timer();
  int now = ++ticks;
  if (WORK >= 1)
    history[now & 7] = now;
  if (WORK >= 2)
    wrapped += (long)now * history[now & 7];
}

__attribute__((noinline, used)) long work(const int *a, const int *b) {
  long sum = 0;
  for (int i = 0; i < COUNT; i++)
    sum = __lsadd(sum, (long)a[i] * b[i]) >> 1;
  return sum;
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    x[i] = 1300 * i - 9000;
    y[i] = 32000 - 2500 * i;
  }
  long expected = work(x, y);
  start_timer(PERIOD_CYCLES);
  while (ticks < TICKS) {
    if (work(x, y) != expected)
      return 1;
  }
  __disable_interrupts();
  unsigned long squares = 0x7FFFFF00;
  for (long i = 1; WORK >= 2 && i <= ticks; i++)
    squares += i * i;
  return wrapped != (long)squares;
}
