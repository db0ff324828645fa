/* Put an item into a ring buffer of any size, or count it as lost. */
#include "../common.h"

struct queue {
  int16_t *items;
  uint16_t size, head, tail, lost;
};

MEASURED bool kernel(struct queue *q, int16_t item);
