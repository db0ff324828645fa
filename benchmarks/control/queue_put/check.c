#include "kernel.h"

const uint32_t bench_expected = 0x3BA4CF74;

void bench_run(void) {
  static int16_t items[10];
  static struct queue q;
  q.items = hide(items);
  q.size = hide_word(COUNT(items));
  for (int i = 0; i < 44; i++) {
    if (i % 11 == 0)
      q.tail = q.head;
    bench_digest_long(kernel(hide(&q), any_signed(16)));
    bench_digest(q.head);
  }
  bench_digest(q.lost);
  bench_digest_all(items, COUNT(items));
}
