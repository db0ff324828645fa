/* From COFF objects to input sections, symbols and relocations. */
#include "input.h"

#include "sections.h"
#include "symbols.h"

#include <string.h>

struct object *object_new(struct link *link, struct coff_object *coff, GBytes *contents,
                          const char *file_name, const char *library_name) {
  struct object *object = ARENA_NEW(link->arena, struct object);
  object->coff = arena_own(link->arena, coff, (GDestroyNotify)coff_object_free);
  object->contents = arena_own(link->arena, g_bytes_ref(contents), (GDestroyNotify)g_bytes_unref);
  object->name =
      library_name ? arena_printf(link->arena, "%s(%s)", library_name, file_name) : coff->name;
  object->file_name = file_name;
  object->library_name = library_name;
  object->sections = arena_ptr_array(link->arena);
  object->symbols = ARENA_ARRAY(link->arena, struct symbol *, coff->symbols->len);
  object->notes = notes_parse(link->arena, coff->notes);
  object->is_compiled = notes_have_producer(object->notes);
  if (coff->executable)
    diag_error(link->diag, IN_FILE(object->name), "this is a linked image, not an object");
  return object;
}

/* The set of the subjects of those notes. */
static GHashTable *noted_names(const struct object *object, enum note_kind kind) {
  GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const struct note, note, object->notes) {
    if (note->kind == kind)
      g_hash_table_add(names, (char *)note->subject);
  }
  return names;
}

static void add_sections(struct link *link, struct object *object) {
  g_autoptr(GHashTable) zeroed = noted_names(object, NOTE_ZERO);
  g_autoptr(GHashTable) data = noted_names(object, NOTE_DATA);
  FOR_EACH (struct coff_section, coff, object->coff->sections) {
    struct input_section *section = section_add(link, object, coff->name);
    section->size_words = coff->size_words;
    section->alignment_words = 1U << coff->alignment_log2;
    section->words = coff->words;
    section->is_blocked = coff->flags & COFF_BLOCKED;
    section->is_discardable = coff->flags & COFF_CLINK;
    section->is_zeroed = !coff->words && (coff_section_name_matches(coff->name, ".bss") ||
                                          g_hash_table_contains(zeroed, coff->name));
    section->is_data = coff_section_name_matches(coff->name, ".const") ||
                       coff_section_name_matches(coff->name, ".data") ||
                       g_hash_table_contains(data, coff->name);
  }
}

struct symbol object_own_definition(struct object *object, const struct coff_symbol *coff) {
  struct symbol symbol = {.name = coff->name, .object = object, .value = coff->value};
  symbol.strength = coff->storage_class == COFF_CLASS_WEAK ? DEFINED_WEAKLY
                    : object->library_name                 ? DEFINED_BY_LIBRARY
                                                           : DEFINED_BY_OBJECT;
  symbol.is_load_label = coff->storage_class == COFF_CLASS_LOAD_LABEL ||
                         coff->storage_class == COFF_CLASS_EXTERNAL_LOAD_LABEL;
  if (coff->place == COFF_IN_SECTION) {
    symbol.section = object->sections->pdata[coff->section->index];
    symbol.value = (int32_t)((uint32_t)symbol.value - coff->section->run_address);
  }
  return symbol;
}

bool object_definition_is_replaced(const struct object *object, const struct coff_symbol *coff) {
  const struct symbol *symbol = object->symbols[coff->index];
  return symbol && coff->place != COFF_UNDEFINED && symbol->object != object;
}

static void add_symbols(struct link *link, struct object *object) {
  FOR_EACH (struct coff_symbol, coff, object->coff->symbols) {
    if (!coff_symbol_is_global(coff) && coff->place != COFF_UNDEFINED)
      continue;
    object->symbols[coff->index] = symbol_intern(link, coff->name);
    if (coff->place == COFF_IN_SECTION || coff->place == COFF_ABSOLUTE) {
      struct symbol definition = object_own_definition(object, coff);
      symbol_define(link, &definition);
    }
  }
}

/* A record of .cinit fills the object's own variable, also if that has been replaced. So does the
 * runtime go on using its own function, where it may have counted on what that does. */
static bool means_own_definition(const struct input_section *section,
                                 const struct coff_relocation *coff, GHashTable *bound) {
  if (coff->symbol->place != COFF_IN_SECTION)
    return false;
  if (!section_is(section, ".cinit"))
    return object_is_runtime(section->object) && g_hash_table_contains(bound, coff->symbol->name);
  unsigned record = 0;
  while (record + 1 < coff->offset_words)
    record += 2 + section->words[record];
  return record + 1 == coff->offset_words;
}

static struct relocation convert_relocation(struct input_section *section,
                                            const struct coff_relocation *coff, GHashTable *bound) {
  struct object *object = section->object;
  struct relocation relocation = {
      .offset_words = coff->offset_words, .type = coff->type, .addend = coff->addend};
  if (coff->section) {
    relocation.section = object->sections->pdata[coff->section->index];
  } else if (object->symbols[coff->symbol->index] && !means_own_definition(section, coff, bound)) {
    relocation.symbol = object->symbols[coff->symbol->index];
    relocation.is_weak = coff->symbol->storage_class == COFF_CLASS_WEAK;
  } else {
    struct symbol local = object_own_definition(object, coff->symbol);
    relocation.section = local.section;
    relocation.addend = (int32_t)((uint32_t)relocation.addend + (uint32_t)local.value);
    relocation.to_load_address = local.is_load_label;
  }
  return relocation;
}

/* A name that the object declares and no relocation uses is a plain request for its definition. */
static void add_relocations(struct object *object) {
  g_autoptr(GHashTable) bound = noted_names(object, NOTE_BOUND);
  g_autofree bool *is_used = g_new0(bool, object->coff->symbols->len);
  FOR_EACH (struct coff_section, coff, object->coff->sections) {
    struct input_section *section = object->sections->pdata[coff->index];
    for (guint i = 0; coff->words && i < coff->relocations->len; i++) {
      const struct coff_relocation *old =
          &g_array_index(coff->relocations, struct coff_relocation, i);
      struct relocation relocation = convert_relocation(section, old, bound);
      g_array_append_val(section->relocations, relocation);
      if (old->symbol)
        is_used[old->symbol->index] = true;
    }
    g_array_sort(section->relocations, relocation_compare_offsets);
  }
  FOR_EACH (struct coff_symbol, coff, object->coff->symbols) {
    if (coff->place == COFF_UNDEFINED && coff->storage_class != COFF_CLASS_WEAK &&
        !is_used[coff->index])
      object->symbols[coff->index]->is_wanted = true;
  }
}

void object_add(struct link *link, struct object *object) {
  g_ptr_array_add(link->objects, object);
  add_sections(link, object);
  add_symbols(link, object);
  add_relocations(object);
  formats_request_unlisted(link, object);
}
