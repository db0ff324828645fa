/* From a mnemonic and its operands to words. An operand with a bad value is reported and the words
 * are still emitted, so that the labels below stay where the earlier passes put them. */
#include "instruction.h"
#include "sections.h"

enum { NORM_DELAY_WORDS = 2 };

struct range {
  int32_t min, max;
};

static struct range range_of(struct isa_field field) {
  return (struct range){0, (1 << field.bits) - 1};
}

static struct range constant_range(enum isa_op op) {
  struct range range = range_of(isa_layout_of(op)->constant);
  int32_t half = (range.max + 1) / 2;
  return isa_forms[op].format == ISA_FORMAT_IMM13 ? (struct range){-half, half - 1} : range;
}

/* Whether the constant is known by now to fit, so that no longer form need be tried. */
static bool surely_fits(const struct roles *roles) {
  enum isa_op op = roles->spelling->op;
  if (!roles->constant || isa_forms[op].words > 1)
    return true;
  struct value value = roles->constant->value;
  struct range range = constant_range(op);
  return !value.forward && !is_address(value) && value.number >= range.min &&
         value.number <= range.max;
}

static bool choose(const GArray *spellings, const struct operands *operands, struct roles *chosen) {
  chosen->spelling = NULL;
  for (unsigned i = 0; i < spellings->len && !(chosen->spelling && surely_fits(chosen)); i++) {
    struct roles roles;
    if (as_match(&g_array_index(spellings, struct spelling, i), operands, &roles))
      *chosen = roles;
  }
  return chosen->spelling;
}

static int32_t checked(struct assembler *as, const struct operand *operand, const char *what,
                       struct range range) {
  return operand ? as_check_number(as, operand->at, operand->value, what, range.min, range.max) : 0;
}

static unsigned add_condition(struct assembler *as, unsigned condition,
                              const struct operand *operand) {
  struct span name = operand->name;
  const struct isa_condition_name *single = isa_conditions;
  while (single->name && !as_span_is(name, single->name))
    single++;
  if (!single->name && !as_span_is(name, "UNC"))
    as_error(
        as, name.start,
        "'%.*s' is not a condition: EQ, NEQ, LT, LEQ, GT, GEQ, C, NC, OV, NOV, TC, NTC, BIO or UNC",
        name.length, name.start);
  else if (condition & single->group)
    as_error(as, name.start, "'%.*s' tests the same thing as an earlier condition", name.length,
             name.start);
  return condition | single->value;
}

static enum isa_update default_update(enum isa_op op) {
  return op == ISA_BANZ   ? ISA_UPDATE_DECREMENT
         : op == ISA_NORM ? ISA_UPDATE_INCREMENT
                          : ISA_UPDATE_NONE;
}

static void set_address(struct assembler *as, const struct roles *roles,
                        struct isa_instruction *instruction) {
  const struct operand *memory = roles->memory;
  instruction->indirect = memory ? memory->kind == OPERAND_INDIRECT
                                 : roles->next_arp || isa_layout_of(instruction->op)->only_indirect;
  instruction->update = memory ? memory->update : default_update(instruction->op);
  instruction->sets_arp = roles->next_arp;
  instruction->next_arp =
      checked(as, roles->next_arp, "the next ARP", (struct range){0, ISA_AR_COUNT - 1});
  if (memory && !instruction->indirect) {
    as_check_width(as, memory->at, memory->value, ISA_WORD_BITS);
    instruction->offset = (uint32_t)memory->value.number % ISA_PAGE_WORDS;
  }
}

/* The relocation that can fill in the form's short constant, or 0. */
static enum coff_relocation_type short_relocation(enum isa_op op) {
  static const enum coff_relocation_type types[ISA_FORMAT_COUNT] = {
      [ISA_FORMAT_IMM8] = COFF_RELBYTE,
      [ISA_FORMAT_IMM9] = COFF_PARTMS9,
      [ISA_FORMAT_IMM13] = COFF_REL13};
  return types[isa_forms[op].format];
}

static int32_t constant_of(struct assembler *as, enum isa_op op, const struct operand *operand) {
  struct value value = operand->value;
  struct range range = constant_range(op);
  if (isa_forms[op].words > 1) {
    as_check_width(as, operand->at, value, ISA_WORD_BITS);
    return value.number;
  }
  if (is_address(value) && short_relocation(op))
    return 0;
  if (op == ISA_LDP_IMM && value.number > range.max && value.number <= UINT16_MAX)
    as_error(as, operand->at,
             "there is no data page %d; for the page of this address, shift it: >> %d",
             value.number, ISA_PAGE_BITS);
  return checked(as, operand, "the constant", range);
}

static struct isa_instruction build(struct assembler *as, const struct roles *roles) {
  const struct isa_layout *layout = isa_layout_of(roles->spelling->op);
  struct isa_instruction instruction = {roles->spelling->op,
                                        .condition = roles->spelling->condition};
  instruction.ar = checked(as, roles->ar, "the register", range_of(layout->ar));
  instruction.shift =
      checked(as, roles->shift, instruction.op == ISA_BIT ? "the bit code" : "the shift",
              range_of(layout->shift));
  if (roles->constant)
    instruction.constant = constant_of(as, instruction.op, roles->constant);
  for (unsigned i = 0; i < roles->condition_count; i++)
    instruction.condition = add_condition(as, instruction.condition, &roles->conditions[i]);
  set_address(as, roles, &instruction);
  return instruction;
}

/* NORM updates its register two words late. */
static void check_pipeline(struct assembler *as, const struct isa_instruction *instruction) {
  const struct isa_form *form = &isa_forms[instruction->op];
  const char *at = as->statement.operation.start;
  struct pass *pass = &as->pass;
  if (pass->is_repeating && !form->repeatable)
    as_warning(as, at, "this form of %s cannot be repeated by the RPT before it", form->mnemonic);
  if (pass->words_after_norm && as->options->pipeline_warnings &&
      (isa_reads(instruction) & ISA_RES_CURRENT_AR || isa_writes(instruction) & ISA_RES_ARP))
    as_warning(as, at, "the two words after NORM must not use its register or change the ARP");
  pass->is_repeating = instruction->op == ISA_RPT || instruction->op == ISA_RPT_IMM;
  pass->words_after_norm = instruction->op == ISA_NORM
                               ? NORM_DELAY_WORDS
                               : pass->words_after_norm - MIN(pass->words_after_norm, form->words);
}

/* `roles` has the operands that may need relocations, if there are any. */
static void emit(struct assembler *as, const struct isa_instruction *instruction,
                 const struct roles *roles) {
  uint16_t words[ISA_MAX_WORDS];
  unsigned count = isa_encode(instruction, words);
  const struct operand *memory = roles ? roles->memory : NULL,
                       *constant = roles ? roles->constant : NULL;
  check_pipeline(as, instruction);
  if (memory)
    as_relocate_next(as, COFF_PARTLS7, memory->value);
  if (constant && short_relocation(instruction->op))
    as_relocate_next(as, short_relocation(instruction->op), constant->value);
  as_emit(as, words[0]);
  if (count > 1) {
    as_relocate_next(as, COFF_RELWORD, constant->value);
    as_emit(as, words[1]);
  }
  as->pass.section->ends_in_code = true;
}

/* BCND has no field for the update that the C2x's conditional branches could make. */
static void split_off_update(struct assembler *as, struct isa_instruction *branch) {
  struct isa_instruction update = {ISA_MAR, .indirect = true, .update = branch->update,
                                   .sets_arp = branch->sets_arp, .next_arp = branch->next_arp};
  emit(as, &update, NULL);
  *branch = (struct isa_instruction){ISA_BCND, .condition = branch->condition,
                                     .constant = branch->constant};
}

void as_instruction(struct assembler *as, const GArray *spellings) {
  struct operands operands;
  struct roles roles;
  as_scan_operands(as, spellings, &operands);
  if (!choose(spellings, &operands, &roles)) {
    g_autofree char *forms = as->pass.is_final ? as_describe_spellings(spellings) : NULL;
    as_error(as, as->statement.operands, "wrong operands: %s takes %s",
             g_array_index(spellings, struct spelling, 0).name, forms);
    return;
  }
  struct isa_instruction instruction = build(as, &roles);
  as_record_line(as);
  if (instruction.op == ISA_BCND && (instruction.sets_arp || instruction.update))
    split_off_update(as, &instruction);
  emit(as, &instruction, &roles);
  /* On the C2x, NORM's update came in time for the next instruction. */
  for (unsigned i = 0; instruction.op == ISA_NORM && as->pass.port && i < NORM_DELAY_WORDS; i++)
    emit(as, &(struct isa_instruction){.op = ISA_NOP}, NULL);
}
