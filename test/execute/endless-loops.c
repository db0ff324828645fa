// What comes before an endless loop is done, however the loop is written. A handler ends each run.
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=100000 %s '-DFOREVER=for (;;)'
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=100000 %s '-DFOREVER=a: goto b; b: goto a'
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=100000 %s '-DFOREVER=for (;;) mark = 7'
#include "Inputs/timer.h"

#include <stdlib.h>

#ifndef FOREVER
#define FOREVER for (;;)
#endif

enum { PERIOD_CYCLES = 999 };

volatile int fault = 1, outputs = 1, mark;

interrupt void tick(void) {
  exit(outputs != 0 || mark != 7);
}

int main(void) {
  start_timer(PERIOD_CYCLES);
  if (fault) {
    outputs = 0;
    mark = 7;
    FOREVER;
  }
  return 1;
}
