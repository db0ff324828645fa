/* The entry point that libFuzzer calls. */
#include "fuzz.h"

#include <stdint.h>

void fuzz_store(const char *path, GBytes *input) {
  size_t size_bytes;
  const char *data = g_bytes_get_data(input, &size_bytes);
  g_assert(g_file_set_contents_full(path, data ? data : "", (gssize)size_bytes,
                                    G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  struct diagnostics diag = {.stream = fopen("/dev/null", "w")};
  g_autoptr(GBytes) input = g_bytes_new_static(data, size_bytes);
  bool is_accepted = fuzz(&diag, input);
  g_assert(is_accepted == !diag.errors);
  fclose(diag.stream);
  return 0;
}
