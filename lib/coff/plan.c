/* The plan of a COFF file. Symbols are numbered and every table is measured before anything is
 * written, so that each offset is known when the header that holds it is. */
#include "writer.h"

static GByteArray *own_bytes(struct writer *writer, GByteArray *bytes) {
  return arena_own(writer->arena, bytes, (GDestroyNotify)g_byte_array_unref);
}

static void plan_sections(struct writer *writer) {
  const GPtrArray *sections = writer->object->sections;
  GPtrArray *blobs = coff_blobs_to_write(writer->arena, writer->object);
  struct coff_blob *long_names = coff_long_names_blob(writer->diag, writer->arena, writer->object);
  if (long_names)
    g_ptr_array_add(blobs, long_names);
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

/* Numbers the symbols, and tells each one that opens a scope where that ends. */
static void number_symbols(struct writer *writer) {
  struct symbol_plan *plans = ARENA_ARRAY(writer->arena, struct symbol_plan, writer->symbols->len);
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  struct symbol_plan *last_file = NULL;
  for (unsigned i = 0; i < writer->symbols->len; i++) {
    const struct coff_symbol *symbol = writer->symbols->pdata[i];
    plans[i].index = writer->entry_count;
    writer->entry_count += has_details(writer, symbol) ? 2 : 1;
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
  for (unsigned i = 0; i < writer->section_count && object->version < COFF_LATEST_VERSION; i++) {
    const struct section_plan *plan = &writer->sections[i];
    if (relocation_count(plan) > UINT16_MAX || line_count(plan) > UINT16_MAX)
      excess = "relocations or lines in one section";
    if (!object->version && relocation_count(plan) && writer->entry_count >= UINT16_MAX)
      excess = "symbols";
  }
  if (excess)
    diag_error(writer->diag, IN_FILE(object->name), "too many %s for COFF%u", excess,
               object->version);
  return !excess;
}

bool coff_plan_file(struct writer *writer) {
  plan_sections(writer);
  collect_symbols(writer);
  number_symbols(writer);
  FOR_EACH (const struct coff_symbol, symbol, writer->object->symbols) {
    if (symbol->lines && symbol->place == COFF_IN_SECTION)
      plan_lines(writer, symbol);
  }
  plan_offsets(writer);
  return fits_format(writer);
}
