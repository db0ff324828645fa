#include "kernel.h"

const uint32_t bench_expected = 0xA78F9C05;

void bench_run(void) {
  static uint16_t in[40], calls;
  static int16_t out[80];
  for (int i = 0; i < 6; i++, calls++) {
    for (int j = 0; j < COUNT(in); j++)
      in[j] = j && any_unsigned(2) ? in[j - 1] : any_unsigned(16);
    uint16_t written = kernel(hide(out), hide(in), hide_word(calls < 3 ? calls : COUNT(in)));
    bench_digest_all(out, written);
  }
}
