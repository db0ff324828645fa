#include "kernel.h"

const uint32_t bench_expected = 0x8D7983CB;

void bench_run(void) {
  ring.tail = ring.head;
  for (int i = 0; i < 36; i++) {
    uart.status = any_unsigned(i % 8 ? 7 : 8);
    uart.data = any_unsigned(16);
    kernel();
    bench_digest(ring.head);
    bench_digest(ring.errors);
  }
  for (int i = 0; i < SIZE; i++)
    bench_digest(ring.data[i]);
}
