#include "kernel.h"

const uint32_t bench_expected = 0x802F4967;

void bench_run(void) {
  static struct message m;
  for (int i = 0; i < SLOTS; i++) {
    slots[i].id = any_unsigned(11);
    slots[i].length = any_unsigned(3);
    slots[i].value = any_long(32);
  }
  count = hide_word(7);
  for (int i = 0; i < 9; i++) {
    bench_digest_long(kernel(hide(&m)));
    bench_digest(m.id);
    bench_digest(m.length);
    bench_digest_long(m.value);
  }
}
