/* Which variables can change behind the back of the code that is followed: through a pointer of
 * which nothing is known, in an interrupt or another task, or from outside. */
#include "state.h"

#include "sections.h"

/* BLDD holds an address, but lets it go nowhere. */
static bool is_block_move(const struct input_section *section, unsigned offset_words) {
  struct isa_instruction instruction;
  return offset_words && section_is(section, ".text") &&
         code_decode((struct position){section, offset_words - 1}, &instruction) &&
         (instruction.op == ISA_BLDD_FROM || instruction.op == ISA_BLDD_TO);
}

static void mark_taken(struct section_use *uses, const struct input_section *section) {
  g_autoptr(GArray) is_destination =
      section->words && section_is(section, ".cinit") ? code_cinit_destinations(section) : NULL;
  for (guint i = 0; i < section->relocations->len; i++) {
    const struct relocation *relocation = relocation_at(section, i);
    if (relocation->section && relocation->type != COFF_PARTLS7 &&
        relocation->type != COFF_PARTMS9 && !is_block_move(section, relocation->offset_words) &&
        !(is_destination && g_array_index(is_destination, bool, relocation->offset_words)))
      uses[relocation->section->index].is_taken = true;
  }
}

static void mark_shared(struct section_use *uses, const struct routine *routine, bool *is_seen) {
  if (is_seen[routine->index])
    return;
  is_seen[routine->index] = true;
  FOR_EACH (struct step_of_code, step, routine->steps) {
    const struct relocation *both[] = {step->operand_relocation, step->constant_relocation};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
      if (both[i] && both[i]->section)
        uses[both[i]->section->index].is_shared = true;
    for (guint i = 0; step->callees && i < step->callees->len; i++)
      mark_shared(uses, step->callees->pdata[i], is_seen);
  }
}

/* Static frames come first in their section, and the variables that share their page follow. */
static void find_frames(struct section_use *uses, const struct object *object) {
  FOR_EACH (struct input_section, section, object->sections)
    if (g_str_has_prefix(section->name, ".bss:frames$"))
      uses[section->index].frame_words = section->size_words;
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (!coff_symbol_is_address(symbol) || g_str_has_prefix(symbol->name, "frames$"))
      continue;
    const struct input_section *section = object->sections->pdata[symbol->section->index];
    unsigned *words = &uses[section->index].frame_words;
    *words = MIN(*words, coff_symbol_offset(symbol));
  }
}

/* One more entry follows those of the sections, for the words that lie in none. */
struct section_use *sharing_find(struct graph *graph) {
  const struct link *link = graph->link;
  struct section_use *uses = ARENA_ARRAY(graph->arena, struct section_use, link->sections->len + 1);
  FOR_EACH (struct input_section, section, link->sections)
    if (section->output && section->object != link->own_object)
      mark_taken(uses, section);
  FOR_EACH (struct input_section, section, link->cinit_sources)
    mark_taken(uses, section);

  bool has_interrupts = graph->has_op[ISA_CLRC_INTM];
  g_autofree bool *is_seen = g_new0(bool, graph->routines->len + 1);
  FOR_EACH (struct root, root, graph->roots)
    has_interrupts |= root->is_unmaskable;
  FOR_EACH (struct root, root, graph->roots)
    if (has_interrupts && root->kind != ROOT_MAIN && root->kind != ROOT_UNUSED)
      mark_shared(uses, root->walk->routine, is_seen);
  FOR_EACH (struct input_section, section, link->sections) {
    struct section_use *use = &uses[section->index];
    use->is_shared = has_interrupts && (use->is_shared || use->is_taken);
  }
  FOR_EACH (struct object, object, link->objects)
    find_frames(uses, object);
  uses[link->sections->len].is_shared = has_interrupts;
  return uses;
}

static int compare_values(gconstpointer left, gconstpointer right) {
  const struct coff_symbol *a = *(struct coff_symbol *const *)left,
                           *b = *(struct coff_symbol *const *)right;
  return a->section != b->section ? (int)a->section->index - (int)b->section->index
                                  : (a->value > b->value) - (a->value < b->value);
}

/* A variable reaches to the next symbol, or to the end of its section. */
static void mark_variables(const struct object *object, GHashTable *names, bool *is_volatile) {
  g_autoptr(GPtrArray) symbols = g_ptr_array_new();
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols)
    if (coff_symbol_is_address(symbol))
      g_ptr_array_add(symbols, symbol);
  g_ptr_array_sort(symbols, compare_values);
  bool marks = false;
  FOR_EACH (struct coff_symbol, symbol, symbols) {
    const struct input_section *section = object->sections->pdata[symbol->section->index];
    const struct coff_symbol *next =
        symbol_index + 1 < symbols->len ? symbols->pdata[symbol_index + 1] : NULL;
    unsigned start = coff_symbol_offset(symbol);
    unsigned end = next && next->section == symbol->section
                       ? next->value - symbol->section->run_address
                       : section->size_words;
    marks |= g_hash_table_contains(names, symbol->name);
    for (unsigned i = start; marks && section->output && section->segment->run.page == SPACE_DATA &&
                             i < end && i < section->size_words;
         i++)
      is_volatile[(uint16_t)(section_run_address(section).word + i)] = true;
    marks &= start == end;
  }
}

/* The compiler's notes tell a volatile access as they do an address that is let go of. */
bool *sharing_find_volatile(struct graph *graph) {
  bool *is_volatile = ARENA_ARRAY(graph->arena, bool, ISA_SPACE_WORDS);
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (struct object, object, graph->link->objects)
    FOR_EACH (struct note, note, object->notes)
      if (note->kind == NOTE_USE && note->escapes)
        g_hash_table_add(names, (char *)note->object);
  FOR_EACH (struct object, object, graph->link->objects)
    mark_variables(object, names, is_volatile);
  return is_volatile;
}
