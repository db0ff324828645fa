#include "kernel.h"

const uint32_t bench_expected = 0xA74B4180;

enum { SAMPLES = 16 };

static int16_t inputs[SAMPLES], outputs[SAMPLES];

void bench_prepare(void) {
  b0 = bench_signed(14);
  b1 = bench_signed(14);
  b2 = bench_signed(14);
  a1 = bench_signed(14);
  a2 = bench_signed(13);
  bench_fill(inputs, SAMPLES, 13);
}

void bench_run(void) {
  for (int i = 0; i < SAMPLES; i++) {
    input = inputs[i];
    kernel();
    outputs[i] = output;
  }
}

void bench_report(void) {
  bench_digest_all(outputs, SAMPLES);
}
