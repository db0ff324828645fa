#include "kernel.h"

const uint32_t bench_expected = 0xDBCCDD29;

void bench_run(void) {
  static int16_t readings[CHANNELS];
  for (int i = 0; i < CHANNELS; i++) {
    channels[i].low = (int16_t)(-28000 + any_signed(13));
    channels[i].high = (int16_t)(28000 + any_signed(13));
  }
  for (int i = 0; i < 30; i++) {
    bench_fill(readings, CHANNELS, 16);
    channels[i % CHANNELS].strikes = hide_word(TOLERATED);
    bench_digest_long(kernel(hide(readings)));
    for (int j = 0; j < CHANNELS; j++)
      bench_digest(channels[j].strikes);
  }
}
