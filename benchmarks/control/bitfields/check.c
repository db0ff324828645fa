#include "kernel.h"

const uint32_t bench_expected = 0x6321EC16;

void bench_run(void) {
  volatile uint16_t *words = (volatile uint16_t *)&timer;
  for (int i = 0; i < 12; i++) {
    for (int j = 0; j < 5; j++)
      words[j] = any_unsigned(16);
    uint16_t prescale = any_unsigned(16);
    kernel(prescale, any_unsigned(16));
    for (int j = 0; j < 5; j++)
      bench_digest(words[j]);
  }
}
