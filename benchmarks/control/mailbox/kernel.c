#include "kernel.h"

struct message slots[SLOTS];
uint16_t first, count;

bool kernel(struct message *out) {
  if (count == 0)
    return false;
  *out = slots[first];
  first = (first + 1) % SLOTS;
  count--;
  return true;
}
