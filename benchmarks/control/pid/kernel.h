/* PID controller in global variables, with Q12 gains, a clamped integral, and a duty as output. */
#include "../common.h"

struct gains {
  int16_t kp, ki, kd;
};

extern struct gains gains;
extern int16_t setpoint;

MEASURED int16_t kernel(int16_t measured);
