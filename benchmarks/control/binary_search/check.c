#include "kernel.h"

const uint32_t bench_expected = 0x326B5F13;

void bench_run(void) {
  static uint16_t ids[50];
  for (int i = 0; i < COUNT(ids); i++)
    ids[i] = 1024U * i + any_unsigned(9);
  for (int i = 0; i < 40; i++) {
    uint16_t id = ids[any_unsigned(15) % COUNT(ids)] + (i % 4 == 1) - (i % 8 == 2);
    bench_digest_long(kernel(hide(ids), hide_word(i ? COUNT(ids) : 0), hide_word(id)));
  }
}
