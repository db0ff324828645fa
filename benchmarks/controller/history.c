/* The log of faults: a ring in RAM, in which the newest replaces the oldest. */
#include "controller.h"

#include <c2xx.h>

static struct event events[HISTORY_EVENTS];
static volatile unsigned count;

void history_add(enum fault fault, unsigned source, unsigned value) {
  unsigned state = __disable_interrupts();
  events[count++ % HISTORY_EVENTS] = (struct event){OSTimeGet(), fault, source, value};
  __restore_interrupts(state);
}

unsigned history_count(void) {
  return count;
}

void history_read(unsigned number, struct event *copy) {
  unsigned state = __disable_interrupts();
  *copy = events[number % HISTORY_EVENTS];
  __restore_interrupts(state);
}
