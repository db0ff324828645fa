/* The linked program as instructions, tables and labels. Relocations tell addresses from numbers.
 */
#include "stack.h"

#include "sections.h"

#include <string.h>

static bool is_program_word(struct position at) {
  const struct input_section *section = at.section;
  return section && section->output && section->words && section->segment &&
         section->segment->run.page == SPACE_PROGRAM && at.offset_words < section->size_words;
}

static uint16_t word_at(struct position at) {
  const struct relocation *relocation = relocation_find(at.section, at.offset_words);
  return relocation && relocation->type == COFF_RELWORD ? (uint16_t)relocation_value(relocation)
                                                        : at.section->words[at.offset_words];
}

static struct position after(struct position at, unsigned words) {
  return (struct position){at.section, at.offset_words + words};
}

struct position code_at_address(const struct link *link, unsigned address) {
  FOR_EACH (struct segment, segment, link->segments) {
    if (segment->run.page != SPACE_PROGRAM || address - segment->run.word >= segment->size_words)
      continue;
    FOR_EACH (struct input_section, input, segment->inputs) {
      struct position at = {input, address - section_run_address(input).word};
      if (is_program_word(at))
        return at;
    }
  }
  return (struct position){0};
}

struct position code_of_symbol(const struct symbol *symbol) {
  struct position at = {symbol ? symbol->section : NULL, symbol ? symbol->value : 0};
  return is_program_word(at) ? at : (struct position){0};
}

unsigned code_decode(struct position at, struct isa_instruction *instruction) {
  if (!is_program_word(at))
    return 0;
  bool has_second = is_program_word(after(at, 1));
  unsigned words = isa_decode(word_at(at), has_second ? word_at(after(at, 1)) : 0, instruction);
  return words == 1 || has_second ? words : 0;
}

struct position code_referred_by(struct position at) {
  const struct relocation *relocation = relocation_find(at.section, at.offset_words);
  if (!relocation || relocation->type != COFF_RELWORD || relocation->to_load_address)
    return (struct position){0};
  return (struct position){relocation->section, (uint16_t)relocation->addend};
}

struct position code_target(const struct link *link, struct position at) {
  struct position target = code_referred_by(after(at, 1));
  return is_program_word(target) ? target : code_at_address(link, word_at(after(at, 1)));
}

bool code_target_is_absent(struct position at) {
  const struct relocation *relocation = relocation_find(at.section, at.offset_words + 1);
  return relocation && relocation->is_weak && relocation->symbol && !relocation->section &&
         !relocation->symbol->strength;
}

/* Our compiler's section holds only the tables of one function, whose start may be biased. */
static void add_table_entries(const struct analysis *analysis, struct position table,
                              GArray *targets) {
  bool is_ours = g_str_has_prefix(table.section->name, ".switch:");
  struct position first = {table.section, is_ours ? 0 : table.offset_words};
  for (struct position at = first; is_program_word(at); at = after(at, 1)) {
    struct position target = code_referred_by(at);
    bool starts_next_table = at.offset_words > first.offset_words &&
                             g_hash_table_contains(analysis->referred, position_key(at));
    if (!is_ours && (!is_program_word(target) || starts_next_table))
      break;
    if (is_program_word(target))
      g_array_append_val(targets, target);
  }
}

GArray *code_jump_targets(const struct analysis *analysis, struct position table, bool is_read) {
  GArray *targets = g_array_new(FALSE, FALSE, sizeof(struct position));
  if (table.section && is_read)
    add_table_entries(analysis, table, targets);
  struct isa_instruction instruction;
  for (struct position at = table; !is_read && code_decode(at, &instruction); at = after(at, 2)) {
    if (instruction.op == ISA_B || !targets->len)
      g_array_append_val(targets, at);
    if (instruction.op != ISA_B)
      break;
  }
  return targets;
}

const char *code_name(const struct analysis *analysis, struct position at) {
  if (!at.section)
    return "(a pointer)";
  const struct coff_symbol *label = g_hash_table_lookup(analysis->labels, position_key(at));
  const char *subject = coff_section_subject(at.section->name);
  if (label || (subject && !at.offset_words))
    return label ? label->name : subject;
  return arena_printf(analysis->arena, "0x%04X",
                      section_run_address(at.section).word + at.offset_words);
}

bool code_is_runtime(struct position at) {
  return object_is_runtime(at.section->object);
}

static void index_labels(struct analysis *analysis, const struct object *object) {
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (!coff_symbol_is_address(symbol))
      continue;
    struct position at = {object->sections->pdata[symbol->section->index],
                          symbol->value - symbol->section->run_address};
    if (is_program_word(at) && (coff_symbol_is_global(symbol) ||
                                !g_hash_table_contains(analysis->labels, position_key(at))))
      g_hash_table_insert(analysis->labels, position_key(at), symbol);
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

static void index_references(struct analysis *analysis, const struct input_section *section) {
  for (guint i = 0; i < section->relocations->len; i++) {
    unsigned offset_words = relocation_at(section, i)->offset_words;
    struct position target = code_referred_by((struct position){section, offset_words});
    if (!is_program_word(target) || is_direct_use(section, offset_words) ||
        section_is(section, ".switch"))
      continue;
    void *key = position_key(target);
    bool is_labelled = g_hash_table_contains(analysis->labels, key) ||
                       (!target.offset_words && coff_section_subject(target.section->name));
    if (g_hash_table_add(analysis->referred, key) && is_labelled &&
        !section_is(target.section, ".switch"))
      g_array_append_val(analysis->taken, target);
    if (!code_is_runtime((struct position){section, 0}))
      g_hash_table_add(analysis->referred_by_program, key);
  }
}

void code_index(struct analysis *analysis) {
  const struct link *link = analysis->link;
  FOR_EACH (struct object, object, link->objects)
    index_labels(analysis, object);
  FOR_EACH (struct input_section, section, link->sections) {
    if (section->output)
      index_references(analysis, section);
  }
  FOR_EACH (struct input_section, section, link->cinit_sources)
    index_references(analysis, section);
}
