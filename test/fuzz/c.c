/* C source: the preprocessor, the parser and the type checker. */
#include "fuzz.h"

#include "c2xx/front.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  struct front_input source = {.path = "input.c"};
  source.text = g_bytes_get_data(input, &source.size_bytes);
  source.text = source.text ? source.text : "";
  struct front_options options = {.system_folders = (const char *[]){"include", NULL},
                                  .warnings = (const char *[]){"everything", NULL},
                                  .legacy = source.size_bytes % 4 == 3};
  struct unit *unit = front_parse(&source, &options, diag);
  if (unit)
    unit_free(unit);
  return unit;
}
