#include "kernel.h"

const uint32_t bench_expected = 0x0CDE49A1;

void bench_run(void) {
  for (int i = 0; i < 80; i++) {
    uint16_t inputs = any_unsigned(16);
    kernel(hide_word(any_unsigned(3) ? inputs & ~(TRIP | STOP) : inputs));
    bench_digest(drive.state);
    bench_digest(drive.timer);
    bench_digest(drive.outputs);
  }
}
