#include "kernel.h"

uint16_t pressed;
static uint16_t state, count0, count1;

uint16_t kernel(uint16_t pins) {
  uint16_t changed = pins ^ state;
  count1 = (count1 ^ count0) & changed;
  count0 = ~count0 & changed;
  uint16_t toggled = changed & ~(count0 | count1);
  state ^= toggled;
  pressed |= toggled & state;
  return state;
}
