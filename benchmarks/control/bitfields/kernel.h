/* Set up a timer through volatile bit-fields, one read and write for each. */
#include "../common.h"

struct control {
  uint16_t : 1, compare : 1, reload : 2, clock : 2, enable : 1, : 1, prescale : 3, mode : 2, : 3;
};
struct timer {
  uint16_t count, compare, period;
  struct control control;
  uint16_t flags;
};
extern volatile struct timer timer;
MEASURED void kernel(uint16_t prescale, uint16_t period);
