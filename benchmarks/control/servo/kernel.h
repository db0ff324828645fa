/* One step of a move to a 32-bit target, with limits on speed and acceleration. */
#include "../common.h"

struct axis {
  int32_t position, target;
  int16_t speed;
};

extern struct axis axis;

MEASURED void kernel(void);
