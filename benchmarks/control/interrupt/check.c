#include "kernel.h"

const uint32_t bench_expected = 0x24F700A7;

void bench_run(void) {
  isr.ticks += 0xFFF0;
  for (int i = 0; i < 20; i++) {
    adc.result = any_unsigned(16);
    adc.flags = 0;
    if (i == 0)
      isr.timeout = 12;
    kernel();
    bench_digest_long(isr.ticks);
    bench_digest(isr.timeout);
    bench_digest(adc.flags);
    bench_digest(isr.samples[i & 15]);
  }
}
