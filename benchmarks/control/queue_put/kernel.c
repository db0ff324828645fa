#include "kernel.h"

bool kernel(struct queue *q, int16_t item) {
  uint16_t next = q->head + 1;
  if (next >= q->size)
    next = 0;
  if (next == q->tail) {
    q->lost++;
    return false;
  }
  q->items[q->head] = item;
  q->head = next;
  return true;
}
