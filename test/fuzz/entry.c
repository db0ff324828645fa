/* The entry point that libFuzzer calls. */
#include "fuzz.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  struct diagnostics diag = {.stream = fopen("/dev/null", "w")};
  g_autoptr(GBytes) input = g_bytes_new_static(data, size_bytes);
  bool is_accepted = fuzz(&diag, input);
  g_assert(is_accepted == !diag.errors);
  fclose(diag.stream);
  return 0;
}
