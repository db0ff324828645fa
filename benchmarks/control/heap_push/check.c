#include "kernel.h"

const uint32_t bench_expected = 0xA85DDF95;

void bench_run(void) {
  count = hide_word(0);
  for (int i = 0; i < COUNT(heap); i++)
    kernel(any_unsigned(16 - i / 8));
  for (int i = 0; i < COUNT(heap); i++)
    bench_digest(heap[i]);
}
