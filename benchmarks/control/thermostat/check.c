#include "kernel.h"

const uint32_t bench_expected = 0xB2414A17;

void bench_run(void) {
  static struct thermostat t;
  for (int i = 0; i < 60; i++) {
    if (i % 20 == 0) {
      t.setpoint = any_signed(15);
      t.band = (int16_t)any_unsigned(13);
      t.least = any_unsigned(2);
    }
    bench_digest_long(kernel(hide(&t), any_signed(16)));
    bench_digest(t.hold);
  }
}
