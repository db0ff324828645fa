/* Building and searching an object in memory. */
#include "format.h"

#include <string.h>

struct coff_object *coff_object_new(const char *name) {
  struct arena *arena = arena_new();
  struct coff_object *object = ARENA_NEW(arena, struct coff_object);
  *object = (struct coff_object){
      .arena = arena,
      .name = arena_strdup(arena, name),
      .version = COFF_LATEST_VERSION,
      .sections = arena_ptr_array(arena),
      .symbols = arena_ptr_array(arena),
      .notes = arena_ptr_array(arena),
      .blobs = arena_ptr_array(arena),
  };
  return object;
}

void coff_object_free(struct coff_object *object) {
  if (object)
    arena_free(object->arena);
}

struct coff_section *coff_add_section(struct coff_object *object, const char *name,
                                      uint32_t flags) {
  struct coff_section *section = ARENA_NEW(object->arena, struct coff_section);
  section->name = arena_strdup(object->arena, name);
  section->index = object->sections->len;
  section->flags = flags;
  section->relocations = arena_array(object->arena, sizeof(struct coff_relocation));
  g_ptr_array_add(object->sections, section);
  return section;
}

struct coff_symbol *coff_add_symbol(struct coff_object *object, const char *name,
                                    enum coff_class storage_class) {
  struct coff_symbol *symbol = ARENA_NEW(object->arena, struct coff_symbol);
  symbol->name = arena_strdup(object->arena, name);
  symbol->index = object->symbols->len;
  symbol->storage_class = storage_class;
  g_ptr_array_add(object->symbols, symbol);
  return symbol;
}

void coff_add_note(struct coff_object *object, const char *text) {
  g_ptr_array_add(object->notes, arena_strdup(object->arena, text));
}

static GArray *copy_lines(struct arena *arena, const GArray *lines, int32_t moved_words) {
  GArray *copies = arena_array(arena, sizeof(struct coff_line));
  for (unsigned i = 0; i < lines->len; i++) {
    struct coff_line line = g_array_index(lines, struct coff_line, i);
    line.address += moved_words;
    line.file = line.file ? arena_strdup(arena, line.file) : NULL;
    g_array_append_val(copies, line);
  }
  return copies;
}

struct coff_symbol *coff_copy_symbol(struct coff_object *object, const struct coff_symbol *symbol,
                                     struct coff_section *section, int32_t moved_words) {
  struct coff_symbol *copy = coff_add_symbol(object, symbol->name, symbol->storage_class);
  const char *name = copy->name;
  *copy = *symbol;
  copy->name = name;
  copy->index = object->symbols->len - 1;
  copy->tag = NULL;
  copy->meaning = symbol->meaning ? arena_strdup(object->arena, symbol->meaning) : NULL;
  if (symbol->place == COFF_IN_SECTION) {
    copy->section = section;
    copy->value = (int32_t)((uint32_t)symbol->value + moved_words);
  }
  copy->lines = symbol->lines ? copy_lines(object->arena, symbol->lines, moved_words) : NULL;
  return copy;
}

struct coff_section *coff_find_section(const struct coff_object *object, const char *name) {
  FOR_EACH (struct coff_section, section, object->sections) {
    if (!strcmp(section->name, name))
      return section;
  }
  return NULL;
}

struct coff_symbol *coff_find_symbol(const struct coff_object *object, const char *name) {
  struct coff_symbol *local = NULL;
  FOR_EACH (struct coff_symbol, symbol, object->symbols) {
    if (symbol->place == COFF_UNDEFINED || strcmp(symbol->name, name) != 0)
      continue;
    if (coff_symbol_is_global(symbol))
      return symbol;
    if (!local && coff_symbol_is_address(symbol))
      local = symbol;
  }
  return local;
}

bool coff_symbol_is_global(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_EXTERNAL || symbol->storage_class == COFF_CLASS_WEAK ||
         symbol->storage_class == COFF_CLASS_EXTERNAL_LOAD_LABEL;
}

bool coff_symbol_is_address(const struct coff_symbol *symbol) {
  return symbol->place == COFF_IN_SECTION && !symbol->names_section &&
         symbol->storage_class != COFF_CLASS_BLOCK && symbol->storage_class != COFF_CLASS_PLACE &&
         symbol->storage_class != COFF_CLASS_FUNCTION &&
         symbol->storage_class != COFF_CLASS_LOOP_BOUND &&
         strcmp(symbol->name, COFF_ASSEMBLY_FUNCTION) != 0;
}

unsigned coff_symbol_offset(const struct coff_symbol *symbol) {
  return symbol->value - symbol->section->run_address;
}

bool coff_symbol_is_function(const struct coff_symbol *symbol) {
  return symbol->place == COFF_IN_SECTION && symbol->storage_class != COFF_CLASS_PLACE &&
         coff_outer_derivation(symbol->type) == COFF_FUNCTION_OF;
}

bool coff_symbol_is_tag(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_STRUCT_TAG ||
         symbol->storage_class == COFF_CLASS_UNION_TAG ||
         symbol->storage_class == COFF_CLASS_ENUM_TAG;
}

bool coff_section_is_loaded(const struct coff_section *section) {
  return section->words && section->size_words &&
         !(section->flags & (COFF_DSECT | COFF_NOLOAD | COFF_COPY));
}

uint32_t coff_first_line(const struct coff_object *object, const struct coff_symbol *function) {
  if (function->index + 1 >= object->symbols->len)
    return 0;
  const struct coff_symbol *begin = object->symbols->pdata[function->index + 1];
  return begin->storage_class == COFF_CLASS_FUNCTION ? begin->line : 0;
}

bool coff_line_is_native(const struct coff_line *line, uint32_t first_line) {
  return !line->file && first_line <= UINT16_MAX && line->line >= first_line &&
         line->line - first_line < UINT16_MAX;
}
