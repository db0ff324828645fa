/* Walk a list of software timers; returns the events of those that expire. */
#include "../common.h"

struct timer {
  struct timer *next;
  uint16_t remaining, period, event;
};
MEASURED uint16_t kernel(struct timer *t);
