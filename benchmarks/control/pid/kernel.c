#include "kernel.h"

#define PERIOD 2000
#define INTEGRAL_LIMIT ((int32_t)PERIOD << 12)

struct gains gains;
int16_t setpoint;
static int32_t integral;
static int16_t previous;

int16_t kernel(int16_t measured) {
  int16_t error = setpoint - measured;
  int16_t slope = previous - measured;
  previous = measured;

  integral += (int32_t)gains.ki * error;
  if (integral > INTEGRAL_LIMIT)
    integral = INTEGRAL_LIMIT;
  else if (integral < -INTEGRAL_LIMIT)
    integral = -INTEGRAL_LIMIT;

  int32_t duty = (integral + (int32_t)gains.kp * error + (int32_t)gains.kd * slope) >> 12;
  if (duty < 0)
    return 0;
  if (duty > PERIOD)
    return PERIOD;
  return (int16_t)duty;
}
