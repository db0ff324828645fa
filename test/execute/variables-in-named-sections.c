// Variables in a named section lie in the order of their definitions, whole, and hold what is
// stored in them, even if they are static: a device or another program may be on the other side.
// RUN: %run-all-levels %s
#include <assert.h>

#define SHARED __attribute__((section("shared")))

SHARED int first;
SHARED static struct { int command, spare, length; } mailbox;
SHARED static int only_written;
SHARED int last;

volatile int one = 1;
volatile int *volatile window = &first;

int main(void) {
  mailbox.command = one;
  mailbox.length = one + 1;
  only_written = one + 2;
  last = one + 3;
  __asm__(" NOP"); /* no store waits past this */
  assert(mailbox.command < mailbox.length);
  assert(window[1] == 1 && window[3] == 2 && window[4] == 3 && window[5] == 4);
}
