// The controller's signal processing, in C and in assembly, against its definition, on the extremes
// of the ADC's range. On the device `flat` the ADC's registers are plain memory.
// RUN: %run-all-levels %s %root/benchmarks/controller/dsp.c
// RUN: c2xx-cc --device=flat %s %root/benchmarks/controller/dsp.asm -o %t.out
// RUN: c2xx-sim --check=all %t.out
#include "../../benchmarks/controller/board.h"
#include "../../benchmarks/controller/dsp.h"

#include <assert.h>

static struct period period;
static struct level levels[CHANNELS];

static int code_of(int channel, int point) {
  switch (channel) {
  case 0:
    return 0;
  case 1:
    return 1023;
  case 2:
    return point % 2 * 1023;
  case 3:
    return 512 + (point == 5);
  default:
    return (channel * 97 + point * point * channel) % 1024;
  }
}

static long sample_of(int channel, int point) {
  return (code_of(channel, point) - 512) * 4L;
}

static void check_channel(int channel) {
  long sum = 0, squares = 0, products = 0, root = levels[channel].root;
  for (int point = 0; point < POINTS; point++) {
    long x = sample_of(channel, point);
    assert(period.samples[channel][point] == x);
    sum += x;
    squares += x * x;
    products += x * sample_of(2, point);
  }
  squares -= sum * (sum >> 4);
  assert(levels[channel].sum == sum);
  assert(squares < 0 ? root == 0 : root * root <= squares && squares < (root + 1) * (root + 1));
  assert(dsp_product(period.samples[channel], period.samples[2]) == products);
}

int main(void) {
  for (int point = 0; point < POINTS; point++) {
    for (int channel = 0; channel < CHANNELS; channel++)
      RESULT(channel) = (unsigned)code_of(channel, point) << 6;
    dsp_store(&period.samples[0][point]);
  }
  dsp_levels(&period, levels);
  for (int channel = 0; channel < CHANNELS; channel++)
    check_channel(channel);
  return 0;
}
