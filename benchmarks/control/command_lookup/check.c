#include "kernel.h"

const uint32_t bench_expected = 0x5BF288FB;

enum { KNOWN = 8 };

void bench_run(void) {
  static char words[][8] = {"help",  "get", "set",  "start", "stop", "status",
                            "reset", "",    "sets", "sta",   "quit"};
  static struct command commands[KNOWN + 1];
  for (int i = 0; i < KNOWN; i++) {
    commands[i].name = words[i];
    commands[i].code = any_signed(16);
  }
  for (int i = 0; i < COUNT(words); i++)
    bench_digest_long(kernel(hide(commands), hide(words[i])));
}
