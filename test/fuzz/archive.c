/* Libraries. What parses is also searched by a link. */
#include "fuzz.h"

#include "c2xx/coff.h"
#include "linking.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  g_autoptr(coff_archive) archive =
      coff_archive_parse(diag, "input.lib", g_bytes_get_data(input, NULL), g_bytes_get_size(input));
  return archive && link_with_program(diag, "input.lib", input, "--spm=off");
}
