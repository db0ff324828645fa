/* What COFF has no place for is kept in blobs: sections with the COPY flag, which no loader loads.
 *
 * Such a section holds the blob's version (2 bytes), the size of its data (4), its name with a NUL,
 * and the data. The name is repeated because COFF0 and COFF1 cut a section's to eight characters.
 *
 * Three blobs are private to this library. The notes are NUL-terminated strings. The lines are
 * those that COFF's entries cannot express, because inlining brought them from another file or from
 * above the function: each is the function's ordinal among the symbols (4 bytes), the line's
 * position in its list (4), the address (4), the line (4), and the file's name with a NUL. The
 * places are the meanings of `.debug` symbols: each is the symbol's ordinal (4) and the text with a
 * NUL. */
#include "format.h"

#include <string.h>

#define BLOB_NOTES BLOB_PREFIX "notes"
#define BLOB_LINES BLOB_PREFIX "lines"
#define BLOB_PLACES BLOB_PREFIX "places"
enum { NOTES_VERSION = 1, LINES_VERSION = 1, PLACES_VERSION = 1 };

static struct coff_blob *find_blob(const struct coff_object *object, const char *name) {
  FOR_EACH (struct coff_blob, blob, object->blobs) {
    if (!strcmp(blob->name, name))
      return blob;
  }
  return NULL;
}

static struct coff_blob *new_blob(struct arena *arena, const char *name, unsigned version,
                                  const void *data, size_t size_bytes) {
  char *copy = arena_alloc(arena, size_bytes + 1);
  if (size_bytes)
    memcpy(copy, data, size_bytes);
  struct coff_blob blob = {arena_strdup(arena, name), version, copy, size_bytes};
  return arena_copy(arena, &blob, sizeof blob);
}

void coff_put_blob(struct coff_object *object, const char *name, unsigned version, const void *data,
                   size_t size_bytes) {
  g_assert(g_str_has_prefix(name, BLOB_PREFIX));
  g_ptr_array_remove(object->blobs, find_blob(object, name));
  g_ptr_array_add(object->blobs, new_blob(object->arena, name, version, data, size_bytes));
}

const struct coff_blob *coff_get_blob(struct diagnostics *diag, const struct coff_object *object,
                                      const char *name, unsigned known_version) {
  const struct coff_blob *blob = find_blob(object, name);
  if (!blob || blob->version <= known_version)
    return blob;
  diag_error(diag, IN_FILE(object->name),
             "its section '%s' has version %u, but this release of c2xx reads only up to %u", name,
             blob->version, known_version);
  return NULL;
}

GByteArray *coff_blob_pack(const struct coff_blob *blob) {
  GByteArray *out = g_byte_array_new();
  coff_put_field(out, blob->version, 2);
  coff_put_field(out, blob->size_bytes, 4);
  coff_put_string(out, blob->name);
  g_byte_array_append(out, blob->data, blob->size_bytes);
  coff_put_field(out, 0, out->len % ISA_WORD_BYTES);
  return out;
}

bool coff_blob_unpack(struct coff_object *object, struct cursor contents) {
  unsigned version = coff_take(&contents, 2);
  uint32_t size_bytes = coff_take(&contents, 4);
  const char *name = coff_take_string(&contents);
  const uint8_t *data = coff_take_bytes(&contents, size_bytes);
  if (contents.overrun || !g_str_has_prefix(name, BLOB_PREFIX))
    return false;
  g_ptr_array_add(object->blobs, new_blob(object->arena, name, version, data, size_bytes));
  return true;
}

static void put_foreign_lines(GByteArray *out, const struct coff_object *object,
                              const struct coff_symbol *function) {
  uint32_t first_line = coff_first_line(object, function);
  for (unsigned i = 0; function->lines && i < function->lines->len; i++) {
    const struct coff_line *line = &g_array_index(function->lines, struct coff_line, i);
    if (coff_line_is_native(line, first_line))
      continue;
    coff_put_field(out, function->index, 4);
    coff_put_field(out, i, 4);
    coff_put_field(out, line->address, 4);
    coff_put_field(out, line->line, 4);
    coff_put_string(out, line->file ? line->file : "");
  }
}

GPtrArray *coff_blobs_to_write(struct arena *arena, const struct coff_object *object) {
  g_autoptr(GByteArray) notes = g_byte_array_new();
  for (unsigned i = 0; i < object->notes->len; i++)
    coff_put_string(notes, object->notes->pdata[i]);
  g_autoptr(GByteArray) lines = g_byte_array_new();
  for (unsigned i = 0; i < object->symbols->len; i++)
    put_foreign_lines(lines, object, object->symbols->pdata[i]);
  g_autoptr(GByteArray) places = g_byte_array_new();
  FOR_EACH (const struct coff_symbol, symbol, object->symbols) {
    if (symbol->meaning) {
      coff_put_field(places, symbol->index, 4);
      coff_put_string(places, symbol->meaning);
    }
  }

  GPtrArray *blobs = arena_ptr_array(arena);
  g_ptr_array_extend(blobs, object->blobs, NULL, NULL);
  if (notes->len)
    g_ptr_array_add(blobs, new_blob(arena, BLOB_NOTES, NOTES_VERSION, notes->data, notes->len));
  if (lines->len)
    g_ptr_array_add(blobs, new_blob(arena, BLOB_LINES, LINES_VERSION, lines->data, lines->len));
  if (places->len)
    g_ptr_array_add(blobs, new_blob(arena, BLOB_PLACES, PLACES_VERSION, places->data, places->len));
  return blobs;
}

static bool take_note(struct coff_object *object, struct cursor *cursor) {
  const char *text = coff_take_string(cursor);
  if (text)
    coff_add_note(object, text);
  return text;
}

static bool take_line(struct coff_object *object, struct cursor *cursor) {
  uint32_t ordinal = coff_take(cursor, 4), position = coff_take(cursor, 4);
  struct coff_line line;
  line.address = coff_take(cursor, 4);
  line.line = coff_take(cursor, 4);
  const char *file = coff_take_string(cursor);
  if (!file || ordinal >= object->symbols->len)
    return false;
  struct coff_symbol *function = object->symbols->pdata[ordinal];
  if (!function->lines || position > function->lines->len)
    return false;
  line.file = *file ? file : NULL; /* the blob's data stays in the arena */
  g_array_insert_val(function->lines, position, line);
  return true;
}

static bool take_place(struct coff_object *object, struct cursor *cursor) {
  uint32_t ordinal = coff_take(cursor, 4);
  const char *meaning = coff_take_string(cursor);
  if (!meaning || ordinal >= object->symbols->len)
    return false;
  ((struct coff_symbol *)object->symbols->pdata[ordinal])->meaning = meaning;
  return true;
}

static bool absorb(struct diagnostics *diag, struct coff_object *object, const char *name,
                   unsigned version, bool (*take)(struct coff_object *, struct cursor *)) {
  const struct coff_blob *blob = coff_get_blob(diag, object, name, version);
  if (!blob)
    return !find_blob(object, name);
  struct cursor cursor = {.data = blob->data, .size_bytes = blob->size_bytes};
  while (cursor.at < cursor.size_bytes) {
    if (!take(object, &cursor)) {
      diag_error(diag, IN_FILE(object->name), "its section '%s' is damaged", name);
      return false;
    }
  }
  g_ptr_array_remove(object->blobs, (void *)blob);
  return true;
}

bool coff_absorb_blobs(struct diagnostics *diag, struct coff_object *object) {
  return absorb(diag, object, BLOB_NOTES, NOTES_VERSION, take_note) &&
         absorb(diag, object, BLOB_LINES, LINES_VERSION, take_line) &&
         absorb(diag, object, BLOB_PLACES, PLACES_VERSION, take_place);
}
