/* Assembly source, with its listing. What assembles is also stored. */
#include "fuzz.h"

#include "c2xx/asm.h"
#include "c2xx/files.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  g_autofree char *text = file_text_of(diag, NOWHERE, "input.asm", input);
  g_autoptr(GString) listing = g_string_new(NULL);
  struct asm_options options = {.listing = listing, .cross_reference = true};
  g_autoptr(coff_object) object = text ? asm_assemble(diag, &options, "input.asm", text) : NULL;
  g_autoptr(GBytes) stored = object ? coff_serialize(diag, object) : NULL;
  return stored;
}
