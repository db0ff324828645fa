/* Hold eight readings against their limits. Returns a bit for each that has been outside too long.
 */
#include "../common.h"

enum { CHANNELS = 8, TOLERATED = 3 };

struct channel {
  int16_t low, high;
  uint16_t strikes;
};

extern struct channel channels[CHANNELS];

MEASURED uint16_t kernel(const int16_t *restrict readings);
