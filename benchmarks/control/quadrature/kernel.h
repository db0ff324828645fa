/* Count the edges of an encoder on two pins, by a table of transitions. */
#include "../common.h"

struct encoder {
  uint16_t phases;
  int32_t position;
  uint16_t errors;
};

MEASURED void kernel(struct encoder *e, uint16_t pins);
