/* A whole layout. Addresses depend on the sizes of the linker's own tables and on symbols that are
 * assigned later, and these depend on addresses, so allocation is repeated until nothing changes.
 * Only then are its faults reported. */
#include "layout.h"

#include "sections.h"
#include "startup/startup.h"
#include "symbols.h"

#include <string.h>

/* From pass SHRINKING_PASSES on, a table is padded and never made smaller, which ends any cycle. */
enum { SHRINKING_PASSES = 4, MAX_PASSES = 24 };

static void finish_outputs(struct link *link, const GPtrArray *outputs) {
  FOR_EACH (struct output_section, output, outputs) {
    FOR_EACH (struct segment, segment, output->segments) {
      if (!(output->is_moved || output->is_vacated) || segment->inputs->len)
        g_ptr_array_add(link->segments, segment);
    }
    FOR_EACH (struct rule_symbol, symbol, output->rule->symbols) {
      unsigned start = symbol->of_load ? output->load.word : output->run.word;
      symbol_find(link, symbol->name)->value =
          (int32_t)((symbol->measure == MEASURE_SIZE ? 0 : start) +
                    (symbol->measure == MEASURE_START ? 0 : output->size_words));
    }
    finish_outputs(link, output->members);
  }
}

static unsigned size_of(const struct input_section *table) {
  return table ? table->size_words : 0;
}

static void pad(struct link *link, struct input_section *table, unsigned size_words) {
  if (size_of(table) >= size_words)
    return;
  uint16_t *words = ARENA_ARRAY(link->arena, uint16_t, size_words);
  memcpy(words, table->words, table->size_words * sizeof *words);
  table->words = words;
  table->size_words = size_words;
}

static void build_tables(struct link *link, bool may_shrink) {
  unsigned cinit_words = size_of(link->cinit), boot_words = size_of(link->boot_table);
  g_autoptr(GArray) zero_spans = cinit_build(link);
  if (link->boot_table)
    boot_table_build(link, zero_spans);
  if (!may_shrink) {
    pad(link, link->cinit, cinit_words);
    pad(link, link->boot_table, boot_words);
  }
}

static void run_pass(struct link *link, struct diagnostics *diag, bool may_shrink) {
  allocate_outputs(link, diag);
  g_ptr_array_set_size(link->segments, 0);
  finish_outputs(link, link->outputs);
  standard_symbols_update(link);
  FOR_EACH (struct assignment, assignment, link->script->assignments)
    assignment_perform(link, diag, assignment, NULL, NULL);
  build_tables(link, may_shrink);
}

/* All that a pass hands to the next. */
static GBytes *state_of(const struct link *link) {
  GByteArray *state = g_byte_array_new();
  FOR_EACH (struct input_section, section, link->sections) {
    if (!section->output)
      continue;
    unsigned facts[] = {section->size_words, section_run_address(section).word,
                        section_load_address(section).word};
    g_byte_array_append(state, (guint8 *)facts, sizeof facts);
  }
  FOR_EACH (struct symbol, symbol, link->symbols)
    g_byte_array_append(state, (guint8 *)&symbol->value, sizeof symbol->value);
  return g_byte_array_free_to_bytes(state);
}

bool link_layout(struct link *link, bool report) {
  g_autoptr(GBytes) before = NULL;
  for (unsigned pass = 0; pass < MAX_PASSES; pass++) {
    struct diagnostics trial = SILENT_DIAGNOSTICS;
    run_pass(link, &trial, pass < SHRINKING_PASSES);
    g_autoptr(GBytes) after = state_of(link);
    if (before && g_bytes_equal(before, after)) {
      if (report)
        run_pass(link, link->diag, false);
      return trial.errors == SILENT_DIAGNOSTICS.errors;
    }
    g_bytes_unref(before);
    before = g_steal_pointer(&after);
  }
  if (report)
    diag_error(link->diag, NOWHERE, "the layout does not settle: an assignment depends on itself");
  return false;
}
