#include "kernel.h"

static uint16_t days_of(uint16_t month, uint16_t year) {
  return table[month - 1] + (month == 2 && year % 4 == 0);
}

void kernel(struct clock *c) {
  if (++c->second < 60)
    return;
  c->second = 0;
  if (++c->minute < 60)
    return;
  c->minute = 0;
  if (++c->hour < 24)
    return;
  c->hour = 0;
  if (++c->day <= days_of(c->month, c->year))
    return;
  c->day = 1;
  if (++c->month <= 12)
    return;
  c->month = 1;
  c->year++;
}
