/* Move a value toward its target, by no more than a step up or a step down. */
#include "../common.h"

struct slew {
  int16_t value;
  uint16_t rise, fall;
};

MEASURED int16_t kernel(struct slew *s, int16_t target);
