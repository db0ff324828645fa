#include "kernel.h"

int16_t b0, b1, b2, a1, a2;
int16_t input, output;
static int16_t in1, in2, out1, out2;

void kernel(void) {
  int32_t sum = (int32_t)b0 * input + (int32_t)b1 * in1 + (int32_t)b2 * in2 + (int32_t)a1 * out1 +
                (int32_t)a2 * out2;
  output = (int16_t)(sum >> 14);
  in2 = in1;
  in1 = input;
  out2 = out1;
  out1 = output;
}
