// longjmp comes back from deeper than the hardware stack goes, and never with 0.
// RUN: %run-all-levels %s
#include <setjmp.h>

static jmp_buf home;
static volatile int depth;

static void descend(int value) {
  if (++depth % 12 != 0)
    descend(value);
  if (depth > 0)
    longjmp(home, value);
  depth--;
}

int main(void) {
  switch (setjmp(home)) {
  case 0:
    descend(-5);
    return 1;
  case -5:
    descend(0);
    return 2;
  case 1:
    return depth == 24 ? 0 : 3;
  default:
    return 4;
  }
}
