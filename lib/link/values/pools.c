/* The compiler keeps some constants in RAM, beside variables. Start-up initializes such a pool from
 * one record, and nothing writes it afterwards. */
#include "state.h"

#include "c2xx/notes.h"
#include "sections.h"

enum { LENGTH_WORD, DESTINATION_WORD, FIRST_VALUE_WORD };

static void add_pool(struct arena *arena, GHashTable *words, const struct input_section *record) {
  const struct relocation *destination = relocation_find(record, DESTINATION_WORD);
  for (unsigned i = FIRST_VALUE_WORD; destination && i < record->size_words; i++) {
    struct value value = memory_address(relocation_find(record, i), record->words[i]);
    g_hash_table_insert(words,
                        GUINT_TO_POINTER(relocation_value(destination) + i - FIRST_VALUE_WORD),
                        arena_copy(arena, &value, sizeof value));
  }
}

GHashTable *pools_find(struct graph *graph) {
  GHashTable *words = arena_table(graph->arena, NULL, NULL);
  FOR_EACH (struct input_section, section, graph->link->cinit_sources) {
    if (section->object->is_compiled && g_str_has_prefix(section->name, ".cinit:" POOL_PREFIX))
      add_pool(graph->arena, words, section);
  }
  return words;
}
