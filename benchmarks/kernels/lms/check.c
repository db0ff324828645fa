#include "kernel.h"

const uint32_t bench_expected = 0xBAC0CCDA;

enum { SAMPLES = 16 };

static int16_t inputs[SAMPLES], outputs[SAMPLES];

void bench_prepare(void) {
  bench_fill(inputs, SAMPLES, 15);
}

void bench_run(void) {
  for (int i = 0; i < SAMPLES; i++) {
    desired = (int16_t)(inputs[i] / 2 - input / 4);
    input = inputs[i];
    kernel();
    outputs[i] = output;
  }
}

void bench_report(void) {
  bench_digest_all(outputs, SAMPLES);
}
