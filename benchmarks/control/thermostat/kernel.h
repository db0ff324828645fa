/* Switch a heater with hysteresis, and hold it for a least time after each change. */
#include "../common.h"

struct thermostat {
  int16_t setpoint, band;
  uint16_t least, hold;
  bool on;
};

MEASURED bool kernel(struct thermostat *t, int16_t temperature);
