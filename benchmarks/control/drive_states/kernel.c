#include "kernel.h"

enum { CHARGING_TICKS = 5 };

struct drive drive;

static void enter(enum state state, uint16_t outputs) {
  drive.state = state;
  drive.timer = 0;
  drive.outputs = outputs;
}

void kernel(uint16_t inputs) {
  if (inputs & TRIP) {
    enter(FAULT, 0);
    return;
  }
  switch (drive.state) {
  case STOPPED:
    if (inputs & START)
      enter(CHARGING, RELAY);
    break;
  case CHARGING:
    if (inputs & STOP)
      enter(STOPPED, 0);
    else if (++drive.timer == CHARGING_TICKS)
      enter(RUNNING, RELAY | GATES);
    break;
  case RUNNING:
    if (inputs & STOP)
      enter(STOPPED, 0);
    break;
  case FAULT:
    if (inputs & RESET)
      enter(STOPPED, 0);
    break;
  default:
    break;
  }
}
