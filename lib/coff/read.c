/* Reading COFF0, COFF1 and COFF2. No offset, count or index of the file is trusted. */
#include "c2xx/files.h"
#include "format.h"

#include <string.h>

/* A section header, until the symbols that its relocations and lines name have been read. */
struct section_entry {
  struct coff_section *section; /* NULL for a blob */
  uint32_t relocations_at, relocation_count, lines_at, line_count;
};

struct reader {
  struct diagnostics *diag;
  struct coff_object *object;
  const struct format *format;
  struct cursor file;
  /* No byte belongs to two tables, so a small file cannot ask for much memory. */
  uint64_t claimed_bytes;
  uint32_t section_count, symbol_count, symbols_at;
  struct section_entry *sections;
  struct coff_symbol **symbols; /* by the file's index; NULL at an auxiliary entry */
  uint32_t *tag_indices;        /* likewise */
  const char *strings;
  uint32_t strings_bytes;
};

G_GNUC_PRINTF(2, 3) static bool damaged(struct reader *reader, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  diag_error(reader->diag, IN_FILE(reader->object->name), "damaged or truncated COFF file: %s",
             reason);
  return false;
}

static bool claim(struct reader *reader, const char *what, uint64_t at, uint64_t size_bytes,
                  struct cursor *table) {
  struct cursor file = {reader->file.data, reader->file.size_bytes, size_bytes ? at : 0, false};
  *table = (struct cursor){.data = coff_take_bytes(&file, size_bytes), .size_bytes = size_bytes};
  reader->claimed_bytes += size_bytes;
  if (file.overrun)
    return damaged(reader, "it ends before its %s", what);
  return reader->claimed_bytes <= file.size_bytes ||
         damaged(reader, "its %s and another table overlap", what);
}

/* A name is in its field, or else four zero bytes there precede an offset into the strings. */
static const char *take_name(struct reader *reader, struct cursor *cursor, unsigned bytes) {
  struct cursor field = {.data = coff_take_bytes(cursor, bytes), .size_bytes = bytes};
  if (coff_take(&field, 4))
    return arena_strndup(reader->object->arena, (const char *)field.data,
                         strnlen((const char *)field.data, bytes));
  uint32_t offset = coff_take(&field, 4);
  if (offset && offset >= reader->strings_bytes) {
    damaged(reader, "a name lies outside the string table");
    return NULL;
  }
  return offset ? reader->strings + offset : "";
}

bool coff_is_object(const void *data, size_t size_bytes) {
  uint32_t magic = coff_take(&(struct cursor){.data = data, .size_bytes = size_bytes}, 2);
  return magic == MAGIC_COFF2 || magic == MAGIC_COFF1 || magic == TARGET_C2X;
}

static bool read_file_header(struct reader *reader) {
  struct cursor *file = &reader->file;
  struct coff_object *object = reader->object;
  uint32_t magic = coff_take(file, 2);
  object->version = magic == MAGIC_COFF2 ? 2 : magic == MAGIC_COFF1 ? 1 : 0;
  reader->format = &coff_formats[object->version];
  reader->section_count = coff_take(file, 2);
  coff_take(file, 4); /* the time */
  reader->symbols_at = coff_take(file, 4);
  reader->symbol_count = coff_take(file, 4);
  struct cursor optional = {.size_bytes = coff_take(file, 2)};
  object->executable = coff_take(file, 2) & FILE_EXECUTABLE;
  uint32_t target = object->version ? coff_take(file, 2) : magic;
  optional.data = coff_take_bytes(file, optional.size_bytes);
  if (file->overrun)
    return damaged(reader, "it ends within its header");
  coff_take_bytes(&optional, 16); /* magic, tool version and three sizes */
  object->entry_address = coff_take(&optional, 4);
  if (target != TARGET_C2X)
    diag_error(reader->diag, IN_FILE(object->name),
               "this COFF file is for another processor (target 0x%04X, not 0x%04X)", target,
               TARGET_C2X);
  return target == TARGET_C2X;
}

static bool read_strings(struct reader *reader) {
  uint64_t at = reader->symbols_at + (uint64_t)reader->symbol_count * SYMBOL_BYTES;
  struct cursor table = {reader->file.data, reader->file.size_bytes, at, false};
  reader->strings_bytes = reader->symbols_at ? coff_take(&table, 4) : 0; /* 0 if absent */
  if (!claim(reader, "string table", at, reader->strings_bytes, &table))
    return false;
  char *strings = arena_alloc(reader->object->arena, (size_t)reader->strings_bytes + 1);
  reader->strings = memcpy(strings, table.data, reader->strings_bytes);
  return true;
}

static bool read_words(struct reader *reader, struct coff_section *section, uint32_t at) {
  if (section->size_words > COFF_MAX_SECTION_WORDS)
    return damaged(reader, "section '%s' is larger than the address space", section->name);
  if (!at || !section->size_words)
    return true;
  struct cursor data;
  if (!claim(reader, "section data", at, section->size_words * ISA_WORD_BYTES, &data))
    return false;
  section->words = ARENA_ARRAY(reader->object->arena, uint16_t, section->size_words);
  for (uint32_t i = 0; i < section->size_words; i++)
    section->words[i] = coff_take(&data, ISA_WORD_BYTES);
  return true;
}

static bool read_blob(struct reader *reader, const struct coff_section *header, uint32_t at) {
  struct cursor data;
  return claim(reader, "section data", at, (uint64_t)header->size_words * ISA_WORD_BYTES, &data) &&
         (coff_blob_unpack(reader->object, data) ||
          damaged(reader, "section '%s' has no valid header", header->name));
}

static bool read_section(struct reader *reader, struct cursor *table, struct section_entry *entry) {
  unsigned count_bytes = reader->format->count;
  struct coff_section header = {.name = take_name(reader, table, NAME_BYTES)};
  header.run_address = coff_take(table, 4);
  header.load_address = coff_take(table, 4);
  header.size_words = coff_take(table, 4);
  uint32_t data_at = coff_take(table, 4);
  entry->relocations_at = coff_take(table, 4);
  entry->lines_at = coff_take(table, 4);
  entry->relocation_count = coff_take(table, count_bytes);
  entry->line_count = coff_take(table, count_bytes);
  uint32_t flags = coff_take(table, count_bytes);
  uint32_t run_page_plus_one = coff_take(table, count_bytes / 2); /* TI leaves this field 0 */
  header.page = coff_take(table, count_bytes / 2);
  if (!header.name)
    return false;
  if (flags & COFF_COPY && g_str_has_prefix(header.name, BLOB_PREFIX))
    return read_blob(reader, &header, data_at);

  struct coff_section *section = coff_add_section(reader->object, "", 0);
  header.index = section->index;
  header.relocations = section->relocations;
  header.flags = flags & ~ALIGNMENT_MASK;
  header.alignment_log2 = (flags & ALIGNMENT_MASK) >> ALIGNMENT_POSITION;
  header.run_page = run_page_plus_one ? run_page_plus_one - 1 : header.page;
  *section = header;
  entry->section = section;
  return read_words(reader, section, data_at);
}

static bool read_sections(struct reader *reader) {
  struct cursor table;
  if (!claim(reader, "section headers", reader->file.at,
             reader->section_count * reader->format->section_header, &table))
    return false;
  reader->sections = g_new0(struct section_entry, reader->section_count);
  for (unsigned i = 0; i < reader->section_count; i++)
    if (!read_section(reader, &table, &reader->sections[i]))
      return false;
  return true;
}

/* Returns the index of the symbol's tag, or 0. */
static uint32_t read_details(struct coff_symbol *symbol, struct cursor *entry) {
  symbol->has_details = true;
  uint32_t first = coff_take(entry, 4), second = coff_take(entry, 4);
  if (symbol->storage_class == COFF_CLASS_STATIC && symbol->section && !symbol->type) {
    symbol->names_section = true;
    symbol->size_words = first;
    return 0;
  }
  if (symbol->storage_class == COFF_CLASS_FUNCTION || symbol->storage_class == COFF_CLASS_BLOCK) {
    symbol->register_mask = first;
    symbol->line = (uint16_t)second;
    symbol->frame_words = coff_take(entry, 4);
    return 0;
  }
  if (coff_symbol_is_function(symbol)) {
    symbol->size_words = second;
    return first;
  }
  symbol->size_bits = second;
  for (unsigned i = 0; i < COFF_MAX_DIMENSIONS && !coff_symbol_is_tag(symbol); i++)
    symbol->dimensions[i] = coff_take(entry, 2);
  return first;
}

static bool place_symbol(struct reader *reader, struct coff_symbol *symbol, int number) {
  if (number > 0 && (unsigned)number <= reader->section_count)
    symbol->section = reader->sections[number - 1].section;
  symbol->place = symbol->section              ? COFF_IN_SECTION
                  : number == SECTION_ABSOLUTE ? COFF_ABSOLUTE
                  : number == SECTION_DEBUG    ? COFF_DEBUG
                                               : COFF_UNDEFINED;
  return symbol->place != COFF_UNDEFINED || number == SECTION_UNDEFINED ||
         damaged(reader, "symbol '%s' is in section %d, which does not exist", symbol->name,
                 number);
}

static bool read_symbol(struct reader *reader, struct cursor *table) {
  size_t index = table->at / SYMBOL_BYTES;
  struct coff_symbol *symbol = reader->symbols[index] = coff_add_symbol(reader->object, "", 0);
  symbol->name = take_name(reader, table, NAME_BYTES);
  symbol->value = (int32_t)coff_take(table, 4);
  int section_number = (int16_t)coff_take(table, 2);
  symbol->type = coff_take(table, 2);
  symbol->storage_class = coff_take(table, 1);
  struct cursor details = {.size_bytes = coff_take(table, 1) * SYMBOL_BYTES};
  details.data = coff_take_bytes(table, details.size_bytes);
  if (!symbol->name || !place_symbol(reader, symbol, section_number))
    return false;
  if (table->overrun)
    return damaged(reader, "the symbol table ends within '%s'", symbol->name);
  if (symbol->storage_class == COFF_CLASS_FILE) {
    symbol->value = 0;
    if (details.size_bytes) /* as TI's tools wrote it before release 7 */
      symbol->name = take_name(reader, &details, AUXILIARY_NAME_BYTES);
  } else if (details.size_bytes) {
    reader->tag_indices[index] = read_details(symbol, &details);
  }
  return symbol->name;
}

static struct coff_symbol *symbol_at(const struct reader *reader, uint32_t index) {
  return index < reader->symbol_count ? reader->symbols[index] : NULL;
}

static bool read_symbols(struct reader *reader) {
  struct cursor table;
  if (!claim(reader, "symbol table", reader->symbols_at,
             (uint64_t)reader->symbol_count * SYMBOL_BYTES, &table))
    return false;
  reader->symbols = g_new0(struct coff_symbol *, reader->symbol_count);
  reader->tag_indices = g_new0(uint32_t, reader->symbol_count);
  while (table.at < table.size_bytes)
    if (!read_symbol(reader, &table))
      return false;
  for (uint32_t i = 0; i < reader->symbol_count; i++) {
    struct coff_symbol *tag = symbol_at(reader, reader->tag_indices[i]);
    if (reader->tag_indices[i] && tag && coff_symbol_is_tag(tag))
      reader->symbols[i]->tag = tag;
  }
  return true;
}

/* The file's addend includes the value that the target has in the file. */
static void set_target(struct coff_relocation *relocation, struct coff_section *own,
                       struct coff_symbol *symbol) {
  enum coff_class class = symbol ? symbol->storage_class : COFF_CLASS_STATIC;
  bool moves_with_section = class != COFF_CLASS_WEAK && class != COFF_CLASS_LOAD_LABEL &&
                            class != COFF_CLASS_EXTERNAL_LOAD_LABEL;
  if (class == COFF_CLASS_EXTERNAL && symbol->section && symbol->section->flags & COFF_CLINK)
    moves_with_section = false; /* in a library, it may be replaced */
  uint32_t base;
  if (!symbol || (symbol->section && moves_with_section)) {
    relocation->section = symbol ? symbol->section : own;
    base = relocation->section->run_address;
  } else {
    relocation->symbol = symbol;
    base = symbol->place == COFF_UNDEFINED ? 0 : symbol->value;
  }
  relocation->addend = (int32_t)((uint32_t)relocation->addend - base);
  /* Of the values that are equal modulo 2^16, take the one that a programmer would have written. */
  bool is_inside =
      relocation->section && (uint16_t)relocation->addend <= relocation->section->size_words;
  if (relocation->type != COFF_RELLONG)
    relocation->addend = is_inside ? (uint16_t)relocation->addend : (int16_t)relocation->addend;
}

static bool read_relocation(struct reader *reader, struct cursor *table,
                            struct coff_section *section) {
  unsigned index_bytes = reader->format->symbol_index;
  struct coff_relocation relocation = {.offset_words = coff_take(table, 4) - section->run_address};
  uint32_t index = coff_take(table, index_bytes);
  uint16_t displacement = coff_take(table, 2);
  relocation.type = coff_take(table, 2);
  unsigned words = coff_relocation_words(relocation.type);
  bool is_own = index == (index_bytes == 2 ? UINT16_MAX : UINT32_MAX);
  if (!words)
    return damaged(reader, "section '%s' has a relocation of the unknown type 0x%X", section->name,
                   relocation.type);
  if (!section->words || (uint64_t)relocation.offset_words + words > section->size_words)
    return damaged(reader, "a relocation lies outside section '%s'", section->name);
  if (!is_own && !symbol_at(reader, index))
    return damaged(reader, "a relocation of section '%s' names no symbol", section->name);
  relocation.addend =
      coff_stored_addend(relocation.type, section->words + relocation.offset_words, displacement);
  set_target(&relocation, section, is_own ? NULL : symbol_at(reader, index));
  g_array_append_val(section->relocations, relocation);
  return true;
}

static bool read_relocations(struct reader *reader, const struct section_entry *entry) {
  struct cursor table;
  if (!claim(reader, "relocations", entry->relocations_at,
             (uint64_t)entry->relocation_count * reader->format->relocation, &table))
    return false;
  while (table.at < table.size_bytes)
    if (!read_relocation(reader, &table, entry->section))
      return false;
  return true;
}

/* An entry with line 0 names a function; the lines that follow count from its first, which is 1. */
static bool read_lines(struct reader *reader, const struct section_entry *entry) {
  struct cursor table;
  if (!claim(reader, "line numbers", entry->lines_at, (uint64_t)entry->line_count * LINE_BYTES,
             &table))
    return false;
  struct coff_symbol *function = NULL;
  while (table.at < table.size_bytes) {
    struct coff_line line = {.address = coff_take(&table, 4)};
    line.line = coff_take(&table, 2);
    if (!line.line) {
      function = symbol_at(reader, line.address);
      if (function && function->section != entry->section)
        function = NULL;
      if (function && !function->lines)
        function->lines = arena_array(reader->object->arena, sizeof line);
    } else if (function) {
      line.line += coff_first_line(reader->object, function) - 1;
      g_array_append_val(function->lines, line);
    }
  }
  return true;
}

static bool read_object(struct reader *reader) {
  if (!read_file_header(reader) || !read_strings(reader) || !read_sections(reader) ||
      !read_symbols(reader))
    return false;
  for (unsigned i = 0; i < reader->section_count; i++) {
    const struct section_entry *entry = &reader->sections[i];
    if (entry->section && !(read_relocations(reader, entry) && read_lines(reader, entry)))
      return false;
  }
  return coff_restore_long_names(reader->diag, reader->object) &&
         coff_absorb_blobs(reader->diag, reader->object);
}

struct coff_object *coff_parse(struct diagnostics *diag, const char *name, const void *data,
                               size_t size_bytes) {
  if (!coff_is_object(data, size_bytes)) {
    diag_error(diag, IN_FILE(name), "%s",
               !size_bytes                         ? "the file is empty, not a COFF file"
               : coff_is_archive(data, size_bytes) ? "this is an archive, not a COFF file"
                                                   : "not a TI COFF file");
    return NULL;
  }
  g_autoptr(coff_object) object = coff_object_new(name);
  struct reader reader = {diag, object, .file = {.data = data, .size_bytes = size_bytes}};
  bool is_whole = read_object(&reader);
  g_free(reader.sections);
  g_free(reader.symbols);
  g_free(reader.tag_indices);
  return is_whole ? g_steal_pointer(&object) : NULL;
}

struct coff_object *coff_read(struct diagnostics *diag, struct location wanted_at,
                              const char *path) {
  g_autoptr(GBytes) bytes = file_read(diag, wanted_at, path);
  return bytes ? coff_parse(diag, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
               : NULL;
}
