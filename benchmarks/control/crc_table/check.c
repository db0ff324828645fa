#include "kernel.h"

const uint32_t bench_expected = 0xD0421706;

void bench_run(void) {
  static unsigned char data[32];
  static uint16_t round;
  for (uint16_t n = round++; n < 32; n += 4) {
    for (int i = 0; i < 32; i++)
      data[i] = (unsigned char)any_unsigned(16);
    bench_digest_long(kernel(hide(data), hide_word(n)));
  }
}
