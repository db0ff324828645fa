/* Images in the hex formats, or raw. */
#include "fuzz.h"

#include "c2xx/hex.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  g_autoptr(coff_object) image = hex_parse_image(diag, "input.hex", g_bytes_get_data(input, NULL),
                                                 g_bytes_get_size(input), NULL);
  return image;
}
