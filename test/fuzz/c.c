/* C source: the preprocessor, the parser and the type checker. The text also serves as a
 * format of printf. */
#include "fuzz.h"

#include "c2xx/formats.h"
#include "c2xx/front.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  struct front_input source = {.path = "input.c"};
  source.text = g_bytes_get_data(input, &source.size_bytes);
  source.text = source.text ? source.text : "";
  g_autofree char *format = g_strndup(source.text, source.size_bytes);
  format_groups_of(format_function_named("_printf"), format);
  struct front_options options = {.system_folders = (const char *[]){"include", NULL},
                                  .warnings = (const char *[]){"everything", NULL},
                                  .legacy = source.size_bytes % 4 == 3};
  struct unit *unit = front_parse(&source, &options, diag);
  if (unit)
    unit_free(unit);
  return unit;
}
