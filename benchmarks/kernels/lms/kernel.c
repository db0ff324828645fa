#include "kernel.h"

int16_t input, desired, output;
static int16_t delay[TAPS], weights[TAPS];

void kernel(void) {
  for (int i = TAPS - 1; i > 0; i--)
    delay[i] = delay[i - 1];
  delay[0] = input;

  int32_t sum = 0;
  for (int i = 0; i < TAPS; i++)
    sum += (int32_t)weights[i] * delay[i];
  output = (int16_t)(sum >> 15);

  int16_t error = (int16_t)(desired - output);
  int16_t step = (int16_t)(((int32_t)error * RATE) >> 15);
  for (int i = 0; i < TAPS; i++)
    weights[i] += (int16_t)(((int32_t)step * delay[i] + 0x4000) >> 15);
}
