/* JSON as our files hold it. */
#include "c2xx/json_text.h"

#include "c2xx/diag.h"

#include <stdlib.h>

json_t *json_text(const char *bytes) {
  g_autofree char *valid = g_utf8_make_valid(bytes, -1);
  return json_string(valid);
}

void json_text_append(GString *out, const json_t *root, size_t flags) {
  char *text = json_dumps(root, flags);
  if (!text)
    internal_error("a JSON document could not be made");
  g_string_append_printf(out, "%s\n", text);
  free(text);
}
