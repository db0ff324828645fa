/* Writing COFF0, COFF1 and COFF2.
 *
 * Symbols are numbered and every table is measured first, so that each offset is known when the
 * header that holds it is written. The time stamp is zero: the same input gives the same bytes. */
#include "c2xx/files.h"
#include "format.h"

#include <string.h>

enum { TOOL_VERSION = 704 }; /* of the TI tools whose files ours are like */

struct section_plan {
  const struct coff_section *section;
  const GByteArray *blob;           /* the contents, if the section stands for a blob */
  const struct coff_symbol *symbol; /* through which other sections refer to it */
  GByteArray *lines;
  uint32_t data_at, relocations_at, lines_at;
};

struct symbol_plan {
  uint32_t index;                    /* in the file, where auxiliary entries count too */
  uint32_t end_index;                /* after its scope; for a file, of the next file */
  uint32_t lines_offset, line_count; /* of a function, within its section's lines */
};

struct writer {
  struct diagnostics *diag;
  const struct coff_object *object;
  const struct format *format;
  struct arena *arena;
  struct section_plan *sections; /* the object's, then the blobs */
  unsigned section_count;
  GPtrArray *symbols; /* the object's, then those made for sections */
  struct symbol_plan *symbol_plans;
  uint32_t entry_count, symbols_at;
  GByteArray *out, *strings;
};

static GByteArray *own_bytes(struct writer *writer, GByteArray *bytes) {
  return arena_own(writer->arena, bytes, (GDestroyNotify)g_byte_array_unref);
}

static void plan_sections(struct writer *writer) {
  const GPtrArray *sections = writer->object->sections;
  const GPtrArray *blobs = coff_blobs_to_write(writer->arena, writer->object);
  writer->section_count = sections->len + blobs->len;
  writer->sections = ARENA_ARRAY(writer->arena, struct section_plan, writer->section_count);
  for (unsigned i = 0; i < sections->len; i++) {
    writer->sections[i].section = sections->pdata[i];
    g_assert(writer->sections[i].section->index == i);
  }
  for (unsigned i = 0; i < blobs->len; i++) {
    const struct coff_blob *blob = blobs->pdata[i];
    struct section_plan *plan = &writer->sections[sections->len + i];
    plan->blob = own_bytes(writer, coff_blob_pack(blob));
    struct coff_section header = {
        .name = blob->name, .size_words = plan->blob->len / ISA_WORD_BYTES, .flags = COFF_COPY};
    plan->section = arena_copy(writer->arena, &header, sizeof header);
  }
}

static unsigned relocation_count(const struct section_plan *plan) {
  return plan->blob ? 0 : plan->section->relocations->len;
}

static unsigned line_count(const struct section_plan *plan) {
  return plan->lines ? plan->lines->len / LINE_BYTES : 0;
}

static void require_section_symbol(struct writer *writer, struct coff_section *section) {
  if (writer->sections[section->index].symbol)
    return;
  struct coff_symbol symbol = {
      .name = section->name,
      .index = writer->symbols->len,
      .place = COFF_IN_SECTION,
      .section = section,
      .value = (int32_t)section->run_address,
      .storage_class = COFF_CLASS_STATIC,
      .has_details = true,
      .names_section = true,
      .size_words = section->size_words,
  };
  struct coff_symbol *copy = arena_copy(writer->arena, &symbol, sizeof symbol);
  writer->sections[section->index].symbol = copy;
  g_ptr_array_add(writer->symbols, copy);
}

static void collect_symbols(struct writer *writer) {
  const struct coff_object *object = writer->object;
  writer->symbols = arena_ptr_array(writer->arena);
  for (unsigned i = 0; i < object->symbols->len; i++) {
    struct coff_symbol *symbol = object->symbols->pdata[i];
    g_assert(symbol->index == i);
    g_ptr_array_add(writer->symbols, symbol);
    if (symbol->names_section && symbol->section &&
        !writer->sections[symbol->section->index].symbol)
      writer->sections[symbol->section->index].symbol = symbol;
  }
  for (unsigned i = 0; i < object->sections->len; i++) {
    const GArray *relocations = writer->sections[i].section->relocations;
    for (unsigned k = 0; k < relocations->len; k++) {
      struct coff_section *target = g_array_index(relocations, struct coff_relocation, k).section;
      if (target && target->index != i)
        require_section_symbol(writer, target);
    }
  }
}

static bool has_details(const struct coff_symbol *symbol) {
  return (symbol->has_details || symbol->names_section) && symbol->storage_class != COFF_CLASS_FILE;
}

static bool is_mark(const struct coff_symbol *symbol, const char *name) {
  return symbol->storage_class >= COFF_CLASS_BLOCK && !strcmp(symbol->name, name);
}

/* Numbers the symbols, and tells each one that opens a scope where that ends. */
static void number_symbols(struct writer *writer) {
  struct symbol_plan *plans = ARENA_ARRAY(writer->arena, struct symbol_plan, writer->symbols->len);
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  struct symbol_plan *last_file = NULL;
  for (unsigned i = 0; i < writer->symbols->len; i++) {
    const struct coff_symbol *symbol = writer->symbols->pdata[i];
    plans[i].index = writer->entry_count;
    writer->entry_count += has_details(symbol) ? 2 : 1;
    plans[i].end_index = coff_symbol_is_function(symbol) ? writer->entry_count : 0;
    if (symbol->storage_class == COFF_CLASS_FILE && writer->object->executable) {
      if (last_file)
        last_file->end_index = plans[i].index;
      last_file = &plans[i];
    } else if (coff_symbol_is_tag(symbol) || is_mark(symbol, ".bf") || is_mark(symbol, ".bb")) {
      g_ptr_array_add(open, &plans[i]);
    } else if (open->len &&
               (is_mark(symbol, ".eos") || is_mark(symbol, ".ef") || is_mark(symbol, ".eb"))) {
      struct symbol_plan *opener = g_ptr_array_steal_index(open, open->len - 1);
      opener->end_index = writer->entry_count;
      if (is_mark(symbol, ".ef") && opener > plans)
        opener[-1].end_index = writer->entry_count; /* the function, before its .bf */
    }
  }
  writer->symbol_plans = plans;
}

static void plan_lines(struct writer *writer, const struct coff_symbol *function) {
  struct section_plan *section = &writer->sections[function->section->index];
  struct symbol_plan *plan = &writer->symbol_plans[function->index];
  if (!section->lines)
    section->lines = own_bytes(writer, g_byte_array_new());
  plan->lines_offset = section->lines->len;
  coff_put_field(section->lines, plan->index, 4);
  coff_put_field(section->lines, 0, 2);
  uint32_t first_line = coff_first_line(writer->object, function);
  for (unsigned i = 0; i < function->lines->len; i++) {
    const struct coff_line *line = &g_array_index(function->lines, struct coff_line, i);
    if (coff_line_is_native(line, first_line)) {
      coff_put_field(section->lines, line->address, 4);
      coff_put_field(section->lines, line->line - first_line + 1, 2);
      plan->line_count++;
    }
  }
}

/* Gives a table of `size_bytes` its offset, which is 0 for an empty one. */
static uint32_t reserve(uint32_t *at, uint32_t size_bytes) {
  *at += size_bytes;
  return size_bytes ? *at - size_bytes : 0;
}

static void plan_offsets(struct writer *writer) {
  uint32_t at = writer->format->file_header +
                (writer->object->executable ? OPTIONAL_HEADER_BYTES : 0) +
                writer->section_count * writer->format->section_header;
  struct section_plan *end = writer->sections + writer->section_count;
  for (struct section_plan *plan = writer->sections; plan < end; plan++)
    if (plan->blob || plan->section->words)
      plan->data_at = reserve(&at, plan->section->size_words * ISA_WORD_BYTES);
  for (struct section_plan *plan = writer->sections; plan < end; plan++)
    plan->relocations_at = reserve(&at, relocation_count(plan) * writer->format->relocation);
  for (struct section_plan *plan = writer->sections; plan < end; plan++)
    plan->lines_at = reserve(&at, line_count(plan) * LINE_BYTES);
  writer->symbols_at = at;
}

static bool fits_format(struct writer *writer) {
  const struct coff_object *object = writer->object;
  const char *excess = writer->section_count > COFF_MAX_SECTIONS ? "sections" : NULL;
  for (unsigned i = 0; i < writer->section_count && object->version < 2; i++) {
    const struct section_plan *plan = &writer->sections[i];
    if (relocation_count(plan) > UINT16_MAX || line_count(plan) > UINT16_MAX)
      excess = "relocations or lines in one section";
    if (!object->version && relocation_count(plan) && writer->entry_count >= UINT16_MAX)
      excess = "symbols";
    if (!plan->blob && strlen(plan->section->name) > NAME_BYTES)
      diag_warning(writer->diag, IN_FILE(object->name),
                   "COFF%u cuts the name of section '%s' to %d characters", object->version,
                   plan->section->name, NAME_BYTES);
  }
  if (excess)
    diag_error(writer->diag, IN_FILE(object->name), "too many %s for COFF%u", excess,
               object->version);
  return !excess;
}

static void put_name(struct writer *writer, const char *name, bool may_be_long) {
  if (may_be_long && strlen(name) > NAME_BYTES) {
    coff_put_field(writer->out, 0, 4);
    coff_put_field(writer->out, sizeof(uint32_t) + writer->strings->len, 4);
    coff_put_string(writer->strings, name);
    return;
  }
  for (unsigned i = 0; i < NAME_BYTES; i++)
    coff_put_field(writer->out, *name ? (unsigned char)*name++ : 0, 1);
}

static void put_optional_header(struct writer *writer) {
  static const char *const names[] = {".text", ".data", ".bss"};
  static const struct coff_section absent;
  const struct coff_section *sections[G_N_ELEMENTS(names)];
  coff_put_field(writer->out, MAGIC_OPTIONAL_HEADER, 2);
  coff_put_field(writer->out, TOOL_VERSION, 2);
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
  put_name(writer, section->name, writer->object->version == 2);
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

static void put_details(struct writer *writer, const struct coff_symbol *symbol) {
  const struct symbol_plan *plan = &writer->symbol_plans[symbol->index];
  const struct section_plan *section =
      symbol->section ? &writer->sections[symbol->section->index] : NULL;
  uint32_t fields[] = {tag_index(writer, symbol), symbol->size_bits, 0, plan->end_index};
  if (symbol->names_section) {
    fields[0] = symbol->size_words;
    if (section && !writer->object->executable)
      fields[1] = halves(relocation_count(section), line_count(section));
  } else if (symbol->storage_class == COFF_CLASS_FUNCTION ||
             symbol->storage_class == COFF_CLASS_BLOCK) {
    fields[0] = symbol->register_mask;
    fields[1] =
        halves(symbol->line, symbol->index && is_mark(symbol, ".bf") ? plan[-1].line_count : 0);
    fields[2] = symbol->frame_words;
  } else if (coff_symbol_is_function(symbol)) {
    fields[1] = symbol->size_words;
    fields[2] = symbol->lines ? section->lines_at + plan->lines_offset : 0;
  } else if (!coff_symbol_is_tag(symbol)) {
    fields[2] = halves(symbol->dimensions[0], symbol->dimensions[1]);
    fields[3] = halves(symbol->dimensions[2], symbol->dimensions[3]);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
    coff_put_field(writer->out, fields[i], 4);
  coff_put_field(writer->out, 0, SYMBOL_BYTES - sizeof fields);
}

static void put_symbol(struct writer *writer, const struct coff_symbol *symbol) {
  static const int numbers[] = {[COFF_UNDEFINED] = SECTION_UNDEFINED,
                                [COFF_ABSOLUTE] = SECTION_ABSOLUTE,
                                [COFF_DEBUG] = SECTION_DEBUG};
  bool is_file = symbol->storage_class == COFF_CLASS_FILE;
  put_name(writer, symbol->name, true);
  coff_put_field(writer->out,
                 is_file ? writer->symbol_plans[symbol->index].end_index : (uint32_t)symbol->value,
                 4);
  coff_put_field(writer->out,
                 symbol->place == COFF_IN_SECTION ? (int)symbol->section->index + 1
                                                  : numbers[symbol->place],
                 2);
  coff_put_field(writer->out, symbol->type, 2);
  coff_put_field(writer->out, symbol->storage_class, 1);
  coff_put_field(writer->out, has_details(symbol), 1);
  if (has_details(symbol))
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
  plan_sections(&writer);
  collect_symbols(&writer);
  number_symbols(&writer);
  for (unsigned i = 0; i < object->symbols->len; i++) {
    const struct coff_symbol *symbol = object->symbols->pdata[i];
    if (symbol->lines && symbol->place == COFF_IN_SECTION)
      plan_lines(&writer, symbol);
  }
  plan_offsets(&writer);
  if (fits_format(&writer)) {
    writer.out = g_byte_array_new();
    writer.strings = own_bytes(&writer, g_byte_array_new());
    put_file_header(&writer);
    put_tables(&writer);
  }
  arena_free(writer.arena);
  return writer.out ? g_byte_array_free_to_bytes(writer.out) : NULL;
}

bool coff_write(struct diagnostics *diag, const struct coff_object *object, const char *path) {
  g_autoptr(GBytes) bytes = coff_serialize(diag, object);
  return bytes && file_write(diag, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
