/* Archives, in the System V format that TI's archiver uses.
 *
 * After the magic, each member has a header of text fields and is padded to an even size. The
 * member "/" is the index: a big-endian count, that many offsets of member headers, then the
 * symbols' names. A name too long for its header is "/OFFSET" into the member "<filenames>/" (TI;
 * unverified) or "//" (GNU). */
#include "c2xx/files.h"
#include "format.h"

#include <string.h>

#define MAGIC "!<arch>\n"
#define INDEX_NAME "/"
#define LONG_NAMES_NAME "<filenames>/"

struct header {
  char name[16], date[12], uid[6], gid[6], mode[8], size[10], end[2];
};

struct parser {
  struct diagnostics *diag;
  struct coff_archive *archive;
  struct cursor file, index, long_names;
  GHashTable *by_offset; /* of a member's header */
};

struct coff_archive *coff_archive_new(const char *name) {
  struct arena *arena = arena_new();
  struct coff_archive archive = {arena, arena_strdup(arena, name), arena_ptr_array(arena),
                                 arena_table(arena, g_str_hash, g_str_equal)};
  return arena_copy(arena, &archive, sizeof archive);
}

void coff_archive_free(struct coff_archive *archive) {
  if (archive)
    arena_free(archive->arena);
}

struct coff_member *coff_archive_add(struct coff_archive *archive, const char *name, GBytes *data) {
  struct coff_member *member = ARENA_NEW(archive->arena, struct coff_member);
  member->name = arena_strdup(archive->arena, name);
  member->data = arena_own(archive->arena, g_bytes_ref(data), (GDestroyNotify)g_bytes_unref);
  g_ptr_array_add(archive->members, member);
  return member;
}

const struct coff_member *coff_archive_find(const struct coff_archive *archive,
                                            const char *symbol) {
  return g_hash_table_lookup(archive->index, symbol);
}

struct coff_object *coff_archive_load(struct diagnostics *diag, const struct coff_archive *archive,
                                      const struct coff_member *member) {
  g_autofree char *name = g_strdup_printf("%s(%s)", archive->name, member->name);
  return coff_parse(diag, name, g_bytes_get_data(member->data, NULL),
                    g_bytes_get_size(member->data));
}

GPtrArray *coff_member_definitions(struct diagnostics *diag, const struct coff_archive *archive,
                                   const struct coff_member *member) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  if (!coff_is_object(g_bytes_get_data(member->data, NULL), g_bytes_get_size(member->data)))
    return g_steal_pointer(&names);
  g_autoptr(coff_object) object = coff_archive_load(diag, archive, member);
  for (unsigned i = 0; object && i < object->symbols->len; i++) {
    const struct coff_symbol *symbol = object->symbols->pdata[i];
    if (coff_symbol_is_global(symbol) && symbol->place != COFF_UNDEFINED)
      g_ptr_array_add(names, g_strdup(symbol->name));
  }
  return object ? g_steal_pointer(&names) : NULL;
}

/* Reading */

bool coff_is_archive(const void *data, size_t size_bytes) {
  return size_bytes >= strlen(MAGIC) && !memcmp(data, MAGIC, strlen(MAGIC));
}

static bool damaged(struct parser *parser, const char *reason) {
  diag_error(parser->diag, IN_FILE(parser->archive->name), "damaged or truncated archive: %s",
             reason);
  return false;
}

static bool parse_decimal(const char *field, size_t width, guint64 *value) {
  g_autofree char *text = g_strndup(field, width);
  return g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, FILE_MAX_BYTES, value, NULL);
}

/* The caller frees the result, which is NULL if a long name cannot be found. */
static char *member_name(const struct parser *parser, const char *field) {
  enum { MAX_NAME_BYTES = 4096 };
  guint64 offset;
  char *name;
  if (*field != '/')
    name = g_strdup(field);
  else if (parse_decimal(field + 1, strlen(field + 1), &offset) &&
           offset < parser->long_names.size_bytes)
    name = g_strndup((const char *)parser->long_names.data + offset,
                     MIN(parser->long_names.size_bytes - offset, MAX_NAME_BYTES));
  else
    return NULL;
  name[strcspn(name, "\n")] = '\0';
  if (g_str_has_suffix(name, "/"))
    name[strlen(name) - 1] = '\0';
  return name;
}

static bool parse_member(struct parser *parser) {
  size_t offset = parser->file.at;
  const struct header *header = (const void *)coff_take_bytes(&parser->file, sizeof *header);
  guint64 size_bytes;
  if (!header || memcmp(header->end, "`\n", sizeof header->end) != 0 ||
      !parse_decimal(header->size, sizeof header->size, &size_bytes))
    return damaged(parser, "a member has no valid header");
  struct cursor contents = {.data = coff_take_bytes(&parser->file, size_bytes),
                            .size_bytes = size_bytes};
  if (!contents.data)
    return damaged(parser, "it ends within a member");
  parser->file.at += size_bytes % 2;

  g_autofree char *field = g_strchomp(g_strndup(header->name, sizeof header->name));
  if (!strcmp(field, INDEX_NAME)) {
    parser->index = contents;
  } else if (!strcmp(field, LONG_NAMES_NAME) || !strcmp(field, "//")) {
    parser->long_names = contents;
  } else {
    g_autofree char *name = member_name(parser, field);
    if (!name)
      return damaged(parser, "a member's name is missing");
    g_autoptr(GBytes) data = g_bytes_new(contents.data, size_bytes);
    g_hash_table_insert(parser->by_offset, GSIZE_TO_POINTER(offset),
                        coff_archive_add(parser->archive, name, data));
  }
  return true;
}

static void index_symbol(struct coff_archive *archive, const char *name,
                         struct coff_member *member) {
  if (!coff_archive_find(archive, name))
    g_hash_table_insert(archive->index, arena_strdup(archive->arena, name), member);
}

static bool parse_index(struct parser *parser) {
  struct cursor *offsets = &parser->index;
  uint32_t count = coff_take(offsets, 4);
  count = GUINT32_SWAP_LE_BE(count);
  struct cursor names = *offsets;
  coff_take_bytes(&names, (uint64_t)count * 4);
  while (count--) {
    uint32_t offset = coff_take(offsets, 4);
    const char *name = coff_take_string(&names);
    struct coff_member *member =
        g_hash_table_lookup(parser->by_offset, GSIZE_TO_POINTER(GUINT32_SWAP_LE_BE(offset)));
    if (!name || !member)
      return damaged(parser, "its index of symbols does not match its members");
    index_symbol(parser->archive, name, member);
  }
  return true;
}

/* For an archive without an index, as archivers that do not know COFF leave it. */
static bool make_index(struct diagnostics *diag, struct coff_archive *archive) {
  for (unsigned i = 0; i < archive->members->len; i++) {
    g_autoptr(GPtrArray) names = coff_member_definitions(diag, archive, archive->members->pdata[i]);
    if (!names)
      return false;
    for (unsigned k = 0; k < names->len; k++)
      index_symbol(archive, names->pdata[k], archive->members->pdata[i]);
  }
  return true;
}

struct coff_archive *coff_archive_parse(struct diagnostics *diag, const char *name,
                                        const void *data, size_t size_bytes) {
  if (!coff_is_archive(data, size_bytes)) {
    diag_error(diag, IN_FILE(name), "not an archive: it does not start with \"!<arch>\"");
    return NULL;
  }
  g_autoptr(coff_archive) archive = coff_archive_new(name);
  g_autoptr(GHashTable) by_offset = g_hash_table_new(NULL, NULL);
  struct parser parser = {
      diag, archive, {data, size_bytes, strlen(MAGIC), false}, .by_offset = by_offset};
  while (parser.file.at < size_bytes)
    if (!parse_member(&parser))
      return NULL;
  if (!parse_index(&parser) || (!g_hash_table_size(archive->index) && !make_index(diag, archive)))
    return NULL;
  return g_steal_pointer(&archive);
}

struct coff_archive *coff_archive_read(struct diagnostics *diag, struct location wanted_at,
                                       const char *path) {
  g_autoptr(GBytes) bytes = file_read(diag, wanted_at, path);
  return bytes ? coff_archive_parse(diag, path, g_bytes_get_data(bytes, NULL),
                                    g_bytes_get_size(bytes))
               : NULL;
}

/* Writing */

static size_t stored_bytes(size_t size_bytes) {
  return size_bytes ? sizeof(struct header) + size_bytes + size_bytes % 2 : 0;
}

static void put_member(GString *out, const char *name_field, const void *data, size_t size_bytes) {
  g_string_append_printf(out, "%-16s%-12d%-6d%-6d%-8d%-10zu`\n", name_field, 0, 0, 0, 0,
                         size_bytes);
  g_string_append_len(out, data, (gssize)size_bytes);
  if (size_bytes % 2)
    g_string_append_c(out, '\n');
}

static void put_named_member(GString *out, GString *long_names, const struct coff_member *member) {
  bool is_long = strlen(member->name) >= sizeof((struct header *)NULL)->name;
  g_autofree char *field =
      is_long ? g_strdup_printf("/%zu", long_names->len) : g_strconcat(member->name, "/", NULL);
  if (is_long)
    g_string_append_printf(long_names, "%s/\n", member->name);
  put_member(out, field, g_bytes_get_data(member->data, NULL), g_bytes_get_size(member->data));
}

/* `offsets` count from the first member, which `other_bytes` and the index itself precede. */
static void put_index(GString *out, const GArray *offsets, const GByteArray *names,
                      size_t other_bytes) {
  size_t index_bytes = (1 + offsets->len) * sizeof(uint32_t) + names->len;
  g_autoptr(GByteArray) index = g_byte_array_new();
  coff_put_field(index, GUINT32_SWAP_LE_BE(offsets->len), 4);
  for (unsigned i = 0; i < offsets->len; i++) {
    uint32_t offset = other_bytes + stored_bytes(index_bytes) + g_array_index(offsets, size_t, i);
    coff_put_field(index, GUINT32_SWAP_LE_BE(offset), 4);
  }
  g_byte_array_append(index, names->data, names->len);
  put_member(out, INDEX_NAME, index->data, index->len);
}

bool coff_archive_write(struct diagnostics *diag, const struct coff_archive *archive,
                        const char *path) {
  g_autoptr(GString) members = g_string_new(NULL);
  g_autoptr(GString) long_names = g_string_new(NULL);
  g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(size_t));
  g_autoptr(GByteArray) symbols = g_byte_array_new();
  for (unsigned i = 0; i < archive->members->len; i++) {
    g_autoptr(GPtrArray) names = coff_member_definitions(diag, archive, archive->members->pdata[i]);
    if (!names)
      return false;
    for (unsigned k = 0; k < names->len; k++) {
      g_array_append_val(offsets, members->len);
      coff_put_string(symbols, names->pdata[k]);
    }
    put_named_member(members, long_names, archive->members->pdata[i]);
  }
  g_autoptr(GString) out = g_string_new(MAGIC);
  if (offsets->len)
    put_index(out, offsets, symbols, out->len + stored_bytes(long_names->len));
  if (long_names->len)
    put_member(out, LONG_NAMES_NAME, long_names->str, long_names->len);
  g_string_append_len(out, members->str, (gssize)members->len);
  return file_write(diag, path, out->str, out->len);
}
