/* Writing COFF0, COFF1 and COFF2 by their plan. The time stamp is zero: the same input gives the
 * same bytes. */
#include "writer.h"

#include "c2xx/files.h"

#include <string.h>

/* Of the TI tools whose files ours are like, for COFF2 and before. */
enum { TOOL_VERSION = 704, OLD_TOOL_VERSION = 660 };

static void put_padded(struct writer *writer, const char *text, size_t length, size_t field_bytes) {
  for (size_t i = 0; i < field_bytes; i++)
    coff_put_field(writer->out, i < length ? (unsigned char)text[i] : 0, 1);
}

static void put_name(struct writer *writer, const char *name, unsigned field_bytes) {
  if (strlen(name) <= field_bytes) {
    put_padded(writer, name, strlen(name), field_bytes);
    return;
  }
  coff_put_field(writer->out, 0, 4);
  coff_put_field(writer->out, sizeof(uint32_t) + writer->strings->len, 4);
  put_padded(writer, "", 0, field_bytes - NAME_BYTES);
  coff_put_string(writer->strings, name);
}

static void put_optional_header(struct writer *writer) {
  static const char *const names[] = {".text", ".data", ".bss"};
  static const struct coff_section absent;
  const struct coff_section *sections[G_N_ELEMENTS(names)];
  coff_put_field(writer->out, MAGIC_OPTIONAL_HEADER, 2);
  bool is_old = writer->object->version < COFF_LATEST_VERSION;
  coff_put_field(writer->out, is_old ? OLD_TOOL_VERSION : TOOL_VERSION, 2);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    sections[i] = coff_find_section(writer->object, names[i]);
    sections[i] = sections[i] ? sections[i] : &absent;
    coff_put_field(writer->out, sections[i]->size_words, 4);
  }
  coff_put_field(writer->out, writer->object->entry_address, 4);
  coff_put_field(writer->out, sections[0]->run_address, 4);
  coff_put_field(writer->out, sections[1]->run_address, 4);
}

static void put_file_header(struct writer *writer) {
  static const uint16_t magics[] = {TARGET_C2X, MAGIC_COFF1, MAGIC_COFF2};
  const struct coff_object *object = writer->object;
  unsigned flags = FILE_C2XX | FILE_LITTLE_ENDIAN;
  if (object->executable)
    flags |= FILE_EXECUTABLE | FILE_NO_RELOCATIONS;
  for (unsigned i = 0; i < writer->section_count; i++)
    if (relocation_count(&writer->sections[i]))
      flags &= ~FILE_NO_RELOCATIONS;
  coff_put_field(writer->out, magics[object->version], 2);
  coff_put_field(writer->out, writer->section_count, 2);
  coff_put_field(writer->out, 0, 4);
  coff_put_field(writer->out, writer->symbols_at, 4);
  coff_put_field(writer->out, writer->entry_count, 4);
  coff_put_field(writer->out, object->executable ? OPTIONAL_HEADER_BYTES : 0, 2);
  coff_put_field(writer->out, flags, 2);
  if (object->version)
    coff_put_field(writer->out, TARGET_C2X, 2);
  if (object->executable)
    put_optional_header(writer);
}

static void put_section_header(struct writer *writer, const struct section_plan *plan) {
  const struct coff_section *section = plan->section;
  unsigned count_bytes = writer->format->count;
  if (writer->object->version == COFF_LATEST_VERSION)
    put_name(writer, section->name, NAME_BYTES);
  else
    put_padded(writer, section->name, coff_short_name_length(section->name), NAME_BYTES);
  coff_put_field(writer->out, section->run_address, 4);
  coff_put_field(writer->out, section->load_address, 4);
  coff_put_field(writer->out, section->size_words, 4);
  coff_put_field(writer->out, plan->data_at, 4);
  coff_put_field(writer->out, plan->relocations_at, 4);
  coff_put_field(writer->out, plan->lines_at, 4);
  coff_put_field(writer->out, relocation_count(plan), count_bytes);
  coff_put_field(writer->out, line_count(plan), count_bytes);
  coff_put_field(writer->out, section->flags | section->alignment_log2 << ALIGNMENT_POSITION,
                 count_bytes);
  coff_put_field(writer->out, section->run_page == section->page ? 0 : section->run_page + 1,
                 count_bytes / 2);
  coff_put_field(writer->out, section->page, count_bytes / 2);
}

/* Puts the addend, with the value that its target has in this file, into `words`. */
static void put_relocation(struct writer *writer, const struct coff_section *section,
                           const struct coff_relocation *relocation, uint16_t *words,
                           GByteArray *out) {
  const struct coff_symbol *symbol = relocation->symbol;
  uint32_t base = !symbol                           ? relocation->section->run_address
                  : symbol->place == COFF_UNDEFINED ? 0
                                                    : (uint32_t)symbol->value;
  if (!symbol && relocation->section != section)
    symbol = writer->sections[relocation->section->index].symbol;
  coff_put_field(out, section->run_address + relocation->offset_words, 4);
  coff_put_field(out,
                 symbol ? writer->symbol_plans[symbol->index].index : (uint32_t)SYMBOL_OWN_SECTION,
                 writer->format->symbol_index);
  coff_put_field(out,
                 coff_store_addend(relocation->type, words + relocation->offset_words,
                                   (int32_t)(base + relocation->addend)),
                 2);
  coff_put_field(out, relocation->type, 2);
}

static void put_contents(struct writer *writer, const struct section_plan *plan,
                         GByteArray *relocations) {
  const struct coff_section *section = plan->section;
  if (plan->blob) {
    g_byte_array_append(writer->out, plan->blob->data, plan->blob->len);
  } else if (plan->data_at) {
    g_autofree uint16_t *words = g_memdup2(section->words, section->size_words * sizeof *words);
    for (unsigned i = 0; i < section->relocations->len; i++)
      put_relocation(writer, section,
                     &g_array_index(section->relocations, struct coff_relocation, i), words,
                     relocations);
    for (uint32_t i = 0; i < section->size_words; i++)
      coff_put_field(writer->out, words[i], ISA_WORD_BYTES);
  }
}

static uint32_t halves(uint16_t low, uint16_t high) {
  return (uint32_t)high << 16 | low;
}

static uint32_t tag_index(const struct writer *writer, const struct coff_symbol *symbol) {
  const struct coff_symbol *tag = symbol->tag;
  bool is_here =
      tag && tag->index < writer->symbols->len && writer->symbols->pdata[tag->index] == tag;
  return is_here ? writer->symbol_plans[tag->index].index : 0;
}

/* An auxiliary entry is four fields of 4 bytes, whose meaning depends on the kind of symbol. */
static void put_entry(struct writer *writer, uint32_t first, uint32_t second, uint32_t third,
                      uint32_t fourth) {
  const uint32_t fields[] = {first, second, third, fourth};
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
    coff_put_field(writer->out, fields[i], sizeof *fields);
  coff_put_field(writer->out, 0, SYMBOL_BYTES - sizeof fields);
}

static void put_details(struct writer *writer, const struct coff_symbol *symbol) {
  const struct symbol_plan *plan = &writer->symbol_plans[symbol->index];
  const struct section_plan *section =
      symbol->section ? &writer->sections[symbol->section->index] : NULL;
  const uint16_t *dimensions = symbol->dimensions;
  uint32_t tag = tag_index(writer, symbol);
  if (symbol->storage_class == COFF_CLASS_FILE) {
    put_name(writer, symbol->name, AUXILIARY_NAME_BYTES);
    put_padded(writer, "", 0, SYMBOL_BYTES - AUXILIARY_NAME_BYTES);
  } else if (symbol->names_section) {
    bool has_counts = section && !writer->object->executable;
    uint32_t counts = has_counts ? halves(relocation_count(section), line_count(section)) : 0;
    put_entry(writer, symbol->size_words, counts, 0, plan->end_index);
  } else if (symbol->storage_class == COFF_CLASS_FUNCTION ||
             symbol->storage_class == COFF_CLASS_BLOCK) {
    uint32_t lines = symbol->index && is_mark(symbol, ".bf") ? plan[-1].line_count : 0;
    put_entry(writer, symbol->register_mask, halves(symbol->line, lines), symbol->frame_words,
              plan->end_index);
  } else if (coff_symbol_is_function(symbol)) {
    uint32_t lines_at = section && symbol->lines ? section->lines_at + plan->lines_offset : 0;
    put_entry(writer, tag, symbol->size_words, lines_at, plan->end_index);
  } else if (coff_symbol_is_tag(symbol)) {
    put_entry(writer, tag, symbol->size_bits, 0, plan->end_index);
  } else {
    put_entry(writer, tag, symbol->size_bits, halves(dimensions[0], dimensions[1]),
              halves(dimensions[2], dimensions[3]));
  }
}

static void put_symbol(struct writer *writer, const struct coff_symbol *symbol) {
  static const int numbers[] = {[COFF_UNDEFINED] = SECTION_UNDEFINED,
                                [COFF_ABSOLUTE] = SECTION_ABSOLUTE,
                                [COFF_DEBUG] = SECTION_DEBUG};
  bool is_file = symbol->storage_class == COFF_CLASS_FILE;
  put_name(writer, is_file && has_details(writer, symbol) ? ".file" : symbol->name, NAME_BYTES);
  coff_put_field(writer->out,
                 is_file ? writer->symbol_plans[symbol->index].end_index : (uint32_t)symbol->value,
                 4);
  coff_put_field(writer->out,
                 symbol->place == COFF_IN_SECTION ? (int)symbol->section->index + 1
                                                  : numbers[symbol->place],
                 2);
  coff_put_field(writer->out, symbol->type, 2);
  coff_put_field(writer->out, symbol->storage_class, 1);
  coff_put_field(writer->out, has_details(writer, symbol), 1);
  if (has_details(writer, symbol))
    put_details(writer, symbol);
}

static void put_tables(struct writer *writer) {
  g_autoptr(GByteArray) relocations = g_byte_array_new();
  const struct section_plan *end = writer->sections + writer->section_count;
  for (const struct section_plan *plan = writer->sections; plan < end; plan++)
    put_section_header(writer, plan);
  for (const struct section_plan *plan = writer->sections; plan < end; plan++)
    put_contents(writer, plan, relocations);
  g_byte_array_append(writer->out, relocations->data, relocations->len);
  for (const struct section_plan *plan = writer->sections; plan < end; plan++)
    if (plan->lines)
      g_byte_array_append(writer->out, plan->lines->data, plan->lines->len);
  g_assert(writer->out->len == writer->symbols_at);
  for (unsigned i = 0; i < writer->symbols->len; i++)
    put_symbol(writer, writer->symbols->pdata[i]);
  if (writer->strings->len) {
    coff_put_field(writer->out, sizeof(uint32_t) + writer->strings->len, 4);
    g_byte_array_append(writer->out, writer->strings->data, writer->strings->len);
  }
}

GBytes *coff_serialize(struct diagnostics *diag, const struct coff_object *object) {
  struct writer writer = {diag, object, &coff_formats[object->version], .arena = arena_new()};
  g_autoptr(GByteArray) out = writer.out = g_byte_array_new();
  writer.strings = arena_own(writer.arena, g_byte_array_new(), (GDestroyNotify)g_byte_array_unref);
  bool fits = coff_plan_file(&writer);
  if (fits) {
    put_file_header(&writer);
    put_tables(&writer);
  }
  arena_free(writer.arena);
  return fits ? g_byte_array_free_to_bytes(g_steal_pointer(&out)) : NULL;
}

bool coff_write(struct diagnostics *diag, const struct coff_object *object, const char *path) {
  g_autoptr(GBytes) bytes = coff_serialize(diag, object);
  return bytes && file_write(diag, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
