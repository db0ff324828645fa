/* Section names of more than eight characters in COFF0 and COFF1, whose headers have no room for
 * them. The header gets a short name, for other tools. The whole one goes into a blob, which holds
 * for each such section its index (2 bytes) and its name with a NUL. */
#include "format.h"

#include <string.h>

#define BLOB_NAMES BLOB_PREFIX "names"
enum { NAMES_VERSION = 1 };

size_t coff_short_name_length(const char *name) {
  size_t length = strlen(name), base_length = strcspn(name, ":");
  return length <= NAME_BYTES ? length : MIN(base_length ? base_length : length, NAME_BYTES);
}

struct coff_blob *coff_long_names_blob(struct diagnostics *diag, struct arena *arena,
                                       const struct coff_object *object) {
  g_autoptr(GByteArray) names = g_byte_array_new();
  FOR_EACH (const struct coff_section, section, object->sections) {
    if (object->version == COFF_LATEST_VERSION || strlen(section->name) <= NAME_BYTES)
      continue;
    coff_put_field(names, section->index, 2);
    coff_put_string(names, section->name);
    diag_warning(diag, IN_FILE(object->name),
                 "COFF%u has %d characters for a section's name, so other tools than c2xx will "
                 "see '%s' as '%.*s'",
                 object->version, NAME_BYTES, section->name,
                 (int)coff_short_name_length(section->name), section->name);
  }
  if (!names->len)
    return NULL;
  struct coff_blob blob = {BLOB_NAMES, NAMES_VERSION, arena_copy(arena, names->data, names->len),
                           names->len};
  return arena_copy(arena, &blob, sizeof blob);
}

/* Another tool that has linked the file may have copied the blob and renumbered the sections, so a
 * name is taken only if it fits the header's. */
bool coff_restore_long_names(struct diagnostics *diag, struct coff_object *object) {
  unsigned errors = diag->errors;
  const struct coff_blob *blob = coff_get_blob(diag, object, BLOB_NAMES, NAMES_VERSION);
  if (!blob)
    return diag->errors == errors;
  struct cursor cursor = {.data = blob->data, .size_bytes = blob->size_bytes};
  for (;;) {
    unsigned index = coff_take(&cursor, 2);
    const char *name = coff_take_string(&cursor);
    if (!name)
      break;
    struct coff_section *section =
        index < object->sections->len ? object->sections->pdata[index] : NULL;
    if (section && strlen(section->name) == coff_short_name_length(name) &&
        g_str_has_prefix(name, section->name))
      section->name = name; /* the blob's data stays in the arena */
  }
  g_ptr_array_remove(object->blobs, (void *)blob);
  return true;
}
