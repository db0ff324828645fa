/* Scale a reading in float, and compare it with two limits. */
#include "../common.h"

struct channel {
  float gain, offset, value, high, low;
};
MEASURED int16_t kernel(struct channel *c, int16_t raw);
