#include "kernel.h"

static const int16_t coefficients[TAPS] = {
    2120, 3369, 3747, 3404, 2572, 1509, 451, -425, -1017, -1294, -1286, -1064, -717, -334, 12, 272,
    423,  466,  421,  315,  182,  51,   -57, -129, -162,  -159,  -131,  -87,   -40,  3,    35, 53};
static int16_t delay[TAPS];

int16_t kernel(int16_t sample) {
  int32_t sum = 0;
  delay[0] = sample;
  for (int i = 0; i < TAPS; i++)
    sum += (int32_t)coefficients[i] * delay[i];
  for (int i = TAPS - 1; i > 0; i--)
    delay[i] = delay[i - 1];
  return (int16_t)(sum >> 15);
}
