#include "kernel.h"

const uint32_t bench_expected = 0x73EA3BA0;

void bench_run(void) {
  for (int i = 0; i < 50; i++) {
    uint16_t hall = any_unsigned(16);
    kernel(hall, any_unsigned(1));
    bench_digest(action);
    bench_digest(sector);
    bench_digest(faults);
  }
}
