#include "kernel.h"

const uint32_t bench_expected = 0xCF3EEE85;

enum { SAMPLES = 16 };

static int16_t inputs[SAMPLES], outputs[SAMPLES];

void bench_prepare(void) {
  bench_fill(inputs, SAMPLES, 16);
}

void bench_run(void) {
  for (int i = 0; i < SAMPLES; i++)
    outputs[i] = kernel(inputs[i]);
}

void bench_report(void) {
  bench_digest_all(outputs, SAMPLES);
}
