// An address made from an integer is volatile, by whichever way it reaches the access. A running
// timer never reads the same twice.
// RUN: %run-all-levels --device=lf2407a %s
#include <assert.h>

enum { SCSR1 = 0x7018, EVA_CLOCK = 4, TIMER_1 = 0x7401, COUNT_UP = 0x1040 };

struct timer {
  unsigned count, compare, period, control;
};
struct driver {
  int number;
  struct timer *timer;
};

static struct driver fixed = {1, (struct timer *)TIMER_1}, opened[2];
volatile int one = 1;

#define ASSERT_RUNS(expression)                                                                    \
  do {                                                                                             \
    unsigned first = (expression)->count;                                                          \
    assert((expression)->count != first);                                                          \
  } while (0)

static struct timer *first_timer(void) {
  return (struct timer *)TIMER_1;
}

static void through_a_driver(const struct driver *driver) {
  ASSERT_RUNS(driver->timer);
}

static void through_a_local_table(int index) {
  struct timer *timers[] = {0, (struct timer *)TIMER_1};
  ASSERT_RUNS(timers[index]);
}

int main(void) {
  *(unsigned *)SCSR1 = EVA_CLOCK;
  first_timer()->period = 60000;
  first_timer()->control = COUNT_UP;
  ASSERT_RUNS(first_timer());
  through_a_driver(&fixed);
  through_a_local_table(one);
  opened[one].timer = first_timer();
  ASSERT_RUNS(opened[1].timer);
}
