#include "kernel.h"

const uint32_t bench_expected = 0xF9B24B67;

void bench_run(void) {
  static char text[4];
  for (int i = 0; i < 40; i++) {
    const char *digits = i % 2 ? "0123456789ABCDEF" : "0123456789abcdef";
    for (int j = 0; j < 4; j++)
      text[j] = digits[any_unsigned(4)];
    if (i % 7 == 0)
      text[i % 4] = "/:@G`g"[i / 7];
    bench_digest_long(kernel(hide(text)));
  }
}
