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
  if (coff->executable)
    diag_error(link->diag, IN_FILE(object->name), "this is a linked image, not an object");
  return object;
}

static bool has_note(GHashTable *notes, const char *kind, const char *section_name) {
  g_autofree char *note = g_strdup_printf("%s %s", kind, section_name);
  return g_hash_table_contains(notes, note);
}

static void add_sections(struct link *link, struct object *object) {
  g_autoptr(GHashTable) notes = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < object->coff->notes->len; i++)
    g_hash_table_add(notes, object->coff->notes->pdata[i]);
  FOR_EACH (struct coff_section, coff, object->coff->sections) {
    struct input_section *section = section_add(link, object, coff->name);
    section->size_words = coff->size_words;
    section->alignment_words = 1U << coff->alignment_log2;
    section->words = coff->words;
    section->is_blocked = coff->flags & COFF_BLOCKED;
    section->is_discardable = coff->flags & COFF_CLINK;
    section->is_zeroed = !coff->words && (coff_section_name_matches(coff->name, ".bss") ||
                                          has_note(notes, "zero", coff->name));
    section->is_data = coff_section_name_matches(coff->name, ".const") ||
                       coff_section_name_matches(coff->name, ".data") ||
                       has_note(notes, "data", coff->name);
  }
}

static struct symbol describe_symbol(struct object *object, const struct coff_symbol *coff) {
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

static void add_symbols(struct link *link, struct object *object) {
  FOR_EACH (struct coff_symbol, coff, object->coff->symbols) {
    if (!coff_symbol_is_global(coff) && coff->place != COFF_UNDEFINED)
      continue;
    object->symbols[coff->index] = symbol_intern(link, coff->name);
    if (coff->place == COFF_IN_SECTION || coff->place == COFF_ABSOLUTE) {
      struct symbol definition = describe_symbol(object, coff);
      symbol_define(link, &definition);
    }
  }
}

/* A library member's own uses of a global must follow if another definition replaces it, but COFF
 * records them as uses of its section. This finds, for each section, the one global at its start.
 */
static struct symbol **sole_leading_globals(struct link *link, const struct object *object) {
  struct symbol **leaders = ARENA_ARRAY(link->arena, struct symbol *, object->sections->len);
  g_autofree unsigned *counts = g_new0(unsigned, object->sections->len);
  FOR_EACH (struct coff_symbol, coff, object->coff->symbols) {
    if (object->library_name && coff->storage_class == COFF_CLASS_EXTERNAL &&
        coff->place == COFF_IN_SECTION && !coff->value && coff->section->flags & COFF_CLINK)
      leaders[coff->section->index] =
          counts[coff->section->index]++ ? NULL : object->symbols[coff->index];
  }
  return leaders;
}

static struct relocation convert_relocation(struct input_section *section,
                                            const struct coff_relocation *coff,
                                            struct symbol *const *leaders) {
  struct object *object = section->object;
  struct relocation relocation = {
      .offset_words = coff->offset_words, .type = coff->type, .addend = coff->addend};
  if (coff->section) {
    struct input_section *target = object->sections->pdata[coff->section->index];
    if (target != section && !coff->addend && !section_is(section, ".cinit"))
      relocation.symbol = leaders[coff->section->index];
    relocation.section = relocation.symbol ? NULL : target;
  } else if (object->symbols[coff->symbol->index]) {
    relocation.symbol = object->symbols[coff->symbol->index];
    relocation.is_weak = coff->symbol->storage_class == COFF_CLASS_WEAK;
  } else {
    struct symbol local = describe_symbol(object, coff->symbol);
    relocation.section = local.section;
    relocation.addend = (int32_t)((uint32_t)relocation.addend + (uint32_t)local.value);
    relocation.to_load_address = local.is_load_label;
  }
  return relocation;
}

/* A name that the object declares and no relocation uses is a plain request for its definition. */
static void add_relocations(struct link *link, struct object *object) {
  struct symbol **leaders = sole_leading_globals(link, object);
  g_autofree bool *is_used = g_new0(bool, object->coff->symbols->len);
  FOR_EACH (struct coff_section, coff, object->coff->sections) {
    struct input_section *section = object->sections->pdata[coff->index];
    for (guint i = 0; coff->words && i < coff->relocations->len; i++) {
      const struct coff_relocation *old =
          &g_array_index(coff->relocations, struct coff_relocation, i);
      struct relocation relocation = convert_relocation(section, old, leaders);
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
  add_relocations(link, object);
}
