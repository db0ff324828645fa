// A function of a file that does not reserve AR6 and AR7 gives them back, also at -O4.
// RUN: %run-all-levels %s %S/Inputs/uses-every-register.c
#include <assert.h>
#include <stdlib.h>

register int AR6;
register int AR7;
extern volatile int f[8];
void use_every_register(int count);
volatile int count = 4;

int main(void) {
  AR6 = 6;
  AR7 = 7;
  use_every_register(count);
  assert(AR6 == 6 && AR7 == 7 && f[1] == 6);
  exit(0); /* main does not give them back */
}
