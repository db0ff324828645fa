/* A function as a row of instructions, and where it may be cut between them.
 *
 * Only the compiler's functions are split, and only if nothing but branches and their own switch
 * tables know an address within them: a difference of two labels would no longer hold. */
#include "fragments.h"

#include "sections.h"
#include "tracing.h"

/* The debugger knows a prologue, and the flow graph __restore_interrupts, by whole sequences. */
enum { PROLOGUE_WORDS = 2, MASKED_INSTRUCTIONS = 8 };

bool op_is_jump(enum isa_op op) {
  return op == ISA_B || op == ISA_BCND || op == ISA_BANZ || op == ISA_BACC || op == ISA_RET ||
         op == ISA_RETC;
}

static bool may_go_on(const struct isa_instruction *instruction) {
  return !op_is_jump(instruction->op) || instruction->op == ISA_BANZ || instruction->condition;
}

/* RPT and CLRC INTM act on the next instruction, and a table's address belongs to its TBLR. */
static bool stay_together(enum isa_op op, enum isa_op next) {
  return op == ISA_RPT || op == ISA_RPT_IMM || op == ISA_CLRC_INTM || next == ISA_TBLR;
}

/* NULL unless all words are instructions. */
static struct code_word *decode(struct placer *placer, const struct place_item *item) {
  struct code_word *words = ARENA_ARRAY(placer->arena, struct code_word, item->size_words);
  struct isa_instruction last = {.op = ISA_RET}, next;
  for (unsigned offset = 0, length, masked = 0; offset < item->size_words; offset += length) {
    length = code_decode((struct position){item->section, offset}, &next);
    if (!length)
      return NULL;
    masked = next.op == ISA_SETC_INTM ? MASKED_INSTRUCTIONS : masked - (masked > 0);
    words[offset] = (struct code_word){
        .length_words = length,
        .is_branch = isa_forms[next.op].timing == ISA_TIMING_BRANCH,
        .is_fallen_into = may_go_on(&last),
        .may_cut = offset && (!may_go_on(&last) || (offset >= PROLOGUE_WORDS && !masked &&
                                                    !stay_together(last.op, next.op)))};
    last = next;
  }
  return words;
}

/* The first release named no producer, and did not tell which functions have an asm(). */
static bool tells_of_assembly(const struct object *object) {
  FOR_EACH (const struct note, note, object->notes)
    if (note->kind == NOTE_PRODUCER)
      return true;
  return false;
}

static bool is_plain_function(const struct place_item *item) {
  const struct input_section *section = item->section;
  return item->notes && !item->notes->stays_whole && !item->stays && !item->is_pinned &&
         item->symbols->len == 1 && section->alignment_words <= 1 && !section->is_blocked &&
         tells_of_assembly(section->object);
}

static bool is_branch_target(const struct place_item *from, const struct relocation *relocation) {
  return relocation->type == COFF_RELWORD && !relocation->to_load_address && from &&
         (section_is(from->section, ".switch") ||
          (from->code && relocation->offset_words &&
           from->code[relocation->offset_words - 1].is_branch));
}

static void find_inner_addresses(const struct placer *placer, const struct input_section *section,
                                 bool *is_addressed) {
  for (guint i = 0; i < section->relocations->len; i++) {
    const struct relocation *relocation = relocation_at(section, i);
    const struct place_item *target = item_of(placer, relocation->section);
    if (target && target->code && relocation->addend)
      is_addressed[target->index] |= (unsigned)relocation->addend >= target->size_words ||
                                     !target->code[relocation->addend].length_words ||
                                     !is_branch_target(item_of(placer, section), relocation);
  }
}

static void count_falls(struct place_item *item) {
  for (guint i = 0; i < item->sites->len; i++) {
    const struct use *site = &g_array_index(item->sites, struct use, i);
    unsigned next = site->offset_words + item->code[site->offset_words].length_words;
    if (next > site->offset_words && next < item->size_words && item->code[next].is_fallen_into &&
        !(site->taken && op_is_jump(site->op)))
      item->code[next].falls += site->count;
  }
}

void anatomy_find(struct placer *placer) {
  g_autofree bool *is_addressed = g_new0(bool, placer->items->len);
  FOR_EACH (struct place_item, item, placer->items)
    item->code = is_plain_function(item) ? decode(placer, item) : NULL;
  FOR_EACH (struct input_section, section, placer->link->sections)
    if (section->output)
      find_inner_addresses(placer, section, is_addressed);
  FOR_EACH (struct input_section, section, placer->link->cinit_sources)
    find_inner_addresses(placer, section, is_addressed);
  FOR_EACH (struct place_item, item, placer->items)
    if (is_addressed[item->index])
      item->code = NULL;
    else if (item->code)
      count_falls(item);
}
