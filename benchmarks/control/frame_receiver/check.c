#include "kernel.h"

const uint32_t bench_expected = 0x5FD3899C;

static uint16_t send(uint16_t byte) {
  bench_digest_long(kernel(hide_word(byte)));
  return byte;
}

void bench_run(void) {
  for (int i = 0; i < 8; i++) {
    send(any_unsigned(6));
    send(START);
    uint16_t length = i == 3 ? any_unsigned(1) * (LONGEST + 1) : 1 + any_unsigned(4);
    uint16_t sum = send(length);
    if (i == 3)
      continue;
    while (length--)
      sum += send(any_unsigned(8));
    send((sum + (i == 5)) & 0xFF);
    bench_digest(errors);
    for (uint16_t j = 0; j < frame.length; j++)
      bench_digest(frame.data[j]);
  }
}
