#include "kernel.h"

volatile struct timer timer;

void kernel(uint16_t prescale, uint16_t period) {
  timer.control.enable = 0;
  timer.control.prescale = prescale;
  timer.control.mode = 2;
  timer.period = period;
  timer.compare = period >> 1;
  timer.count = 0;
  if (timer.control.compare)
    timer.flags |= 0x0100;
  timer.control.enable = 1;
}
