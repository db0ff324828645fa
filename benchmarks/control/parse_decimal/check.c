#include "kernel.h"

const uint32_t bench_expected = 0x2A43C53D;

void bench_run(void) {
  static const char *const starts[] = {"", " ", "-", "", "  +", " -", ""};
  static char text[16];
  for (int i = 0; i < 35; i++) {
    char *end = text;
    for (const char *c = starts[i % COUNT(starts)]; *c; c++)
      *end++ = *c;
    for (int n = any_unsigned(15) % (i % 4 ? 6 : 11); n > 0; n--)
      *end++ = (char)('0' + any_unsigned(15) % 10);
    *end = "\r/:,"[i % 4];
    bench_digest_long(kernel(hide(text)));
  }
}
