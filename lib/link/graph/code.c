/* The linked program as instructions, tables and labels. Relocations tell addresses from numbers.
 */
#include "graph.h"

#include "sections.h"
#include "split.h"

#include <string.h>

bool code_is_at(struct position at) {
  const struct input_section *section = at.section;
  return section && section->output && section->words && section->segment &&
         section->segment->run.page == SPACE_PROGRAM && at.offset_words < section->size_words;
}

static uint16_t word_at(struct position at) {
  const struct relocation *relocation = relocation_find(at.section, at.offset_words);
  return relocation && relocation->type == COFF_RELWORD ? (uint16_t)relocation_value(relocation)
                                                        : at.section->words[at.offset_words];
}

struct position code_at_address(const struct link *link, unsigned address) {
  FOR_EACH (struct segment, segment, link->segments) {
    if (segment->run.page != SPACE_PROGRAM || address - segment->run.word >= segment->size_words)
      continue;
    FOR_EACH (struct input_section, input, segment->inputs) {
      struct position at = {input, address - section_run_address(input).word};
      if (code_is_at(at))
        return at;
    }
  }
  return (struct position){0};
}

struct position code_of_symbol(const struct symbol *symbol) {
  struct position at = {symbol ? symbol->section : NULL, symbol ? symbol->value : 0};
  return code_is_at(at) ? at : (struct position){0};
}

unsigned code_decode(struct position at, struct isa_instruction *instruction) {
  if (!code_is_at(at))
    return 0;
  bool has_second = code_is_at(position_after(at, 1));
  unsigned words =
      isa_decode(word_at(at), has_second ? word_at(position_after(at, 1)) : 0, instruction);
  return words == 1 || has_second ? words : 0;
}

struct position code_referred_by(struct position at) {
  const struct relocation *relocation = relocation_find(at.section, at.offset_words);
  if (!relocation || relocation->type != COFF_RELWORD || relocation->to_load_address)
    return (struct position){0};
  return (struct position){relocation->section, (uint16_t)relocation->addend};
}

struct position code_target(const struct link *link, struct position at) {
  struct position target = code_referred_by(position_after(at, 1));
  return code_is_at(target) ? target : code_at_address(link, word_at(position_after(at, 1)));
}

bool code_target_is_absent(struct position at) {
  const struct relocation *relocation = relocation_find(at.section, at.offset_words + 1);
  return relocation && relocation->is_weak && relocation->symbol && !relocation->section &&
         !relocation->symbol->strength;
}

/* Our compiler's section holds only the tables of one function, whose start may be biased. */
GArray *code_table_words(const struct graph *graph, struct position table) {
  GArray *targets = g_array_new(FALSE, FALSE, sizeof(struct position));
  bool is_ours = g_str_has_prefix(table.section->name, ".switch:");
  struct position first = {table.section, is_ours ? 0 : table.offset_words};
  for (struct position at = first; code_is_at(at); at = position_after(at, 1)) {
    struct position target = code_referred_by(at);
    bool starts_next_table = at.offset_words > first.offset_words &&
                             g_hash_table_contains(graph->referred, position_key(at));
    if (!is_ours && (!code_is_at(target) || starts_next_table))
      break;
    if (code_is_at(target))
      g_array_append_val(targets, target);
  }
  return targets;
}

/* Whether the code from there on jumps away within so many words. */
static bool is_table_entry(struct position at, unsigned stride_words) {
  struct isa_instruction instruction;
  for (unsigned done = 0, words; done < stride_words; done += words) {
    words = code_decode(position_after(at, done), &instruction);
    if (!words)
      return false;
    if (instruction.op == ISA_B || instruction.op == ISA_RET)
      return done + words <= stride_words;
  }
  return false;
}

GArray *code_table_entries(const struct graph *graph, struct position table,
                           unsigned stride_words) {
  GArray *targets = g_array_new(FALSE, FALSE, sizeof(struct position));
  for (struct position at = table; is_table_entry(at, stride_words);
       at = position_after(at, stride_words)) {
    if (targets->len && g_hash_table_contains(graph->referred, position_key(at)))
      break;
    g_array_append_val(targets, at);
  }
  return targets;
}

struct position code_switch_tables(const struct input_section *code) {
  const struct input_section *section = section_unsplit(code);
  for (guint i = 0; i < section->relocations->len; i++) {
    const struct input_section *target = relocation_at(section, i)->section;
    if (target && g_str_has_prefix(target->name, ".switch:"))
      return (struct position){target, 0};
  }
  return (struct position){0};
}

bool code_starts_function(const struct graph *graph, struct position at) {
  const struct coff_symbol *label = g_hash_table_lookup(graph->labels, position_key(at));
  const char *name = label              ? label->name
                     : !at.offset_words ? coff_section_subject(at.section->name)
                                        : NULL;
  return name && !at.section->offset_in_whole && !g_str_has_prefix(name, "C$$") &&
         (name[0] == '_' || (label && coff_symbol_is_global(label)));
}

GArray *code_cinit_destinations(const struct input_section *cinit) {
  GArray *is_destination = g_array_new(FALSE, TRUE, sizeof(bool));
  g_array_set_size(is_destination, cinit->size_words + 1);
  for (unsigned record = 0; record < cinit->size_words; record += cinit->words[record] + 2)
    g_array_index(is_destination, bool, record + 1) = true;
  return is_destination;
}

const char *code_name(const struct graph *graph, struct position at) {
  const struct coff_symbol *label = g_hash_table_lookup(graph->labels, position_key(at));
  const char *subject = coff_section_subject(at.section->name);
  if (label || (subject && !at.offset_words))
    return label ? label->name : subject;
  return arena_printf(graph->arena, "0x%04X", position_address(at));
}

/* Its constants in program memory have sections like those of its functions. */
bool code_is_compiled_function(struct position at) {
  const char *subject = coff_section_subject(at.section->name);
  FOR_EACH (struct note, note, at.section->object->notes)
    if (note->kind == NOTE_FUNCTION && !g_strcmp0(note->subject, subject))
      return !at.offset_words;
  return !subject;
}

bool code_is_runtime(struct position at) {
  return object_is_runtime(at.section->object);
}

static void index_labels(struct graph *graph, const struct object *object) {
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (!coff_symbol_is_address(symbol))
      continue;
    struct position at = {object->sections->pdata[symbol->section->index],
                          coff_symbol_offset(symbol)};
    if (code_is_at(at) &&
        (coff_symbol_is_global(symbol) || !g_hash_table_contains(graph->labels, position_key(at))))
      g_hash_table_insert(graph->labels, position_key(at), symbol);
  }
}

/* Whether the word is the operand of an instruction that goes there, or reads program memory. */
static bool is_direct_use(const struct input_section *section, unsigned offset_words) {
  struct position before = {section, offset_words - 1};
  struct isa_instruction instruction;
  if (!offset_words || section_is(section, ".cinit") ||
      relocation_find(section, before.offset_words) || code_decode(before, &instruction) != 2)
    return false;
  const struct isa_form *form = &isa_forms[instruction.op];
  return form->timing == ISA_TIMING_BRANCH || form->reads & ISA_RES_PROGRAM;
}

/* Whether the word ends an instruction that loads or adds an address for the TBLR after it. */
static bool is_table_base(const struct input_section *section, unsigned offset_words) {
  struct isa_instruction sum, next;
  return offset_words && code_is_at((struct position){section, offset_words + 1}) &&
         code_decode((struct position){section, offset_words - 1}, &sum) == 2 &&
         isa_forms[sum.op].writes & ISA_RES_ACC &&
         code_decode((struct position){section, offset_words + 1}, &next) && next.op == ISA_TBLR;
}

static void index_references(struct graph *graph, const struct input_section *section,
                             GHashTable *taken) {
  for (guint i = 0; i < section->relocations->len; i++) {
    unsigned offset_words = relocation_at(section, i)->offset_words;
    struct position target = code_referred_by((struct position){section, offset_words});
    if (!code_is_at(target) || is_direct_use(section, offset_words) ||
        section_is(section, ".switch"))
      continue;
    void *key = position_key(target);
    bool may_be_function =
        g_hash_table_contains(graph->labels, key) ||
        (coff_section_subject(target.section->name) ? !target.offset_words
                                                    : !target.section->object->is_compiled);
    g_hash_table_add(graph->referred, key);
    if (may_be_function && !is_table_base(section, offset_words) &&
        !section_is(target.section, ".switch") &&
        target.section->object != graph->link->own_object && g_hash_table_add(taken, key))
      g_array_append_val(graph->taken, target);
    if (!code_is_runtime((struct position){section, 0}))
      g_hash_table_add(graph->referred_by_program, key);
  }
}

void code_index(struct graph *graph) {
  const struct link *link = graph->link;
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct object, object, link->objects)
    index_labels(graph, object);
  FOR_EACH (struct input_section, section, link->sections) {
    if (section->output)
      index_references(graph, section, taken);
  }
  FOR_EACH (struct input_section, section, link->cinit_sources)
    index_references(graph, section, taken);
}
