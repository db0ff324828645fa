#include "kernel.h"

const uint32_t bench_expected = 0x0AFE9BD6;

void bench_run(void) {
  gains.kp = (int16_t)any_unsigned(13);
  gains.ki = (int16_t)any_unsigned(10);
  gains.kd = (int16_t)any_unsigned(11);
  setpoint = (int16_t)any_unsigned(11);
  int16_t measured = 0;
  for (int i = 0; i < 50; i++) {
    int16_t duty = kernel(hide_word(i == 40 ? INT16_MAX : i == 45 ? -30000 : measured));
    measured += (duty - measured) / 4 + any_signed(5);
    bench_digest_long(duty);
  }
}
