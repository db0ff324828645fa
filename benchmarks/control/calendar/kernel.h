/* Advance a real-time clock by one second. */
#include "../common.h"

struct clock {
  uint16_t second, minute, hour, day, month, year;
};

extern const uint16_t table[12]; /* the days of each month */

MEASURED void kernel(struct clock *c);
