/* COFF objects, with their notes. What parses is also stored again, linked and placed. */
#include "fuzz.h"

#include "c2xx/coff.h"
#include "linking.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  g_autoptr(coff_object) object =
      coff_parse(diag, "input.obj", g_bytes_get_data(input, NULL), g_bytes_get_size(input));
  g_autoptr(GBytes) stored = object ? coff_serialize(diag, object) : NULL;
  return stored && link_with_program(diag, "input.obj", input, "--spm=overlay");
}
