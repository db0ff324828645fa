#include "kernel.h"

#define SHORTEST 50
#define STALLED 30000
#define TICKS_A_MINUTE 1200000UL

static uint16_t last, speed;

uint16_t kernel(uint16_t capture) {
  uint16_t period = capture - last;
  if (period < SHORTEST)
    return speed;
  last = capture;
  if (period >= STALLED)
    speed = 0;
  else
    speed = (speed + (uint16_t)(TICKS_A_MINUTE / period)) / 2;
  return speed;
}
