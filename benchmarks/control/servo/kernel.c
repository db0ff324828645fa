#include "kernel.h"

enum { TOP_SPEED = 200 };

struct axis axis;

void kernel(void) {
  int32_t wanted = (axis.target - axis.position) >> 4;
  if (wanted > TOP_SPEED)
    wanted = TOP_SPEED;
  else if (wanted < -TOP_SPEED)
    wanted = -TOP_SPEED;
  if (axis.speed < wanted)
    axis.speed++;
  else if (axis.speed > wanted)
    axis.speed--;
  axis.position += axis.speed;
}
