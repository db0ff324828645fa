/* Following the address registers through machine code, to tell what each instruction accesses.
 *
 * Only one path to each instruction is followed, which is enough for a guess. It also shows up code
 * that depends on addresses in ways that relocation cannot mend: a direct access without the LDP of
 * its own variable, or an access by number. */
#include "tracing.h"

enum { FRAME_POINTER = 0, USUAL_PASSES = 12 };

static const struct value unknown = {VALUE_UNKNOWN, NULL, 0}, stack = {VALUE_STACK, NULL, 0};

struct registers registers_at_entry(void) {
  return (struct registers){.ar = {[FRAME_POINTER] = stack, [STACK_POINTER] = stack},
                            .arp = STACK_POINTER};
}

/* The field of the word at `offset_words`: what it refers to, or else `number`. */
static struct value field_value(const struct placer *placer, const struct place_item *item,
                                unsigned offset_words, int number) {
  const struct relocation *relocation = item->relocation_at[offset_words];
  if (!relocation)
    return (struct value){VALUE_NUMBER, NULL, number};
  struct place_item *target = item_of(placer, relocation->section);
  if (target)
    return (struct value){VALUE_ITEM, target, relocation->addend};
  if (relocation->section || !relocation->symbol || relocation->symbol->output)
    return unknown;
  int address = (int32_t)((uint32_t)relocation->symbol->value + (uint32_t)relocation->addend);
  if (relocation->type == COFF_PARTMS9)
    address >>= ISA_PAGE_BITS;
  return (struct value){VALUE_NUMBER, NULL, address};
}

static bool shares_page(struct value page, struct value operand) {
  return page.kind == VALUE_ITEM && page.item == operand.item &&
         (page.number == operand.number ||
          (page.item->section->is_blocked &&
           page.number >> ISA_PAGE_BITS == operand.number >> ISA_PAGE_BITS));
}

/* Compiled code knows what it does with DP; only asm() in it can be told, by a page number. */
static struct value direct_operand(struct placer *placer, const struct place_item *item,
                                   struct value page, struct value operand) {
  bool is_checked = page.kind == VALUE_NUMBER || !notes_exist(item->section->object);
  if (operand.kind == VALUE_NUMBER && page.kind != VALUE_ITEM) {
    int page_number = page.kind == VALUE_NUMBER ? page.number : 0;
    if (is_checked)
      operand.number = page_number << ISA_PAGE_BITS | operand.number % ISA_PAGE_WORDS;
    return is_checked ? operand : unknown;
  }
  if (is_checked && !shares_page(page, operand)) {
    if (page.item)
      rules_freeze_memory(placer, page.item);
    if (operand.item)
      rules_freeze_memory(placer, operand.item);
  }
  return operand.kind == VALUE_NUMBER ? page : operand;
}

/* Returns whether the operand is unknown. */
static bool resolve(struct placer *placer, struct value address, bool in_program,
                    struct place_item **item) {
  *item = address.kind == VALUE_STACK ? placer->stack : address.item;
  if (address.kind == VALUE_NUMBER && !in_program)
    rules_reserve_address(placer, address.number);
  if (*item && (*item)->in_program != in_program)
    item_hold(*item, "the program reads it through the other space");
  return address.kind == VALUE_UNKNOWN;
}

static void find_data(struct placer *placer, const struct place_item *item,
                      const struct registers *registers, const struct isa_instruction *instruction,
                      struct traced *step) {
  const struct isa_form *form = &isa_forms[step->op];
  if (!isa_layout_of(step->op)->has_address || !((form->reads | form->writes) & ISA_RES_MEM))
    return;
  struct value address = registers->ar[registers->arp];
  if (!instruction->indirect) {
    bool is_on_page_0 = step->op == ISA_SST0 || step->op == ISA_SST1;
    address = direct_operand(placer, item,
                             is_on_page_0 ? (struct value){VALUE_NUMBER, NULL, 0} : registers->dp,
                             field_value(placer, item, step->offset_words, instruction->offset));
  }
  step->is_data_unknown = resolve(placer, address, false, &step->data);
  if (address.kind == VALUE_NUMBER && (step->op == ISA_SACL || step->op == ISA_SPLK))
    rules_check_store(placer, (uint16_t)address.number,
                      step->op == ISA_SPLK ? ~instruction->constant : registers->acc_zeros);
  if (step->data && (form->timing == ISA_TIMING_MOVE || step->op == ISA_MACD))
    step->data->needs_daram = true;
}

static void find_other(struct placer *placer, const struct place_item *item,
                       const struct registers *registers, const struct isa_instruction *instruction,
                       struct traced *step) {
  const struct isa_form *form = &isa_forms[step->op];
  if (form->timing != ISA_TIMING_TRANSFER && form->timing != ISA_TIMING_MAC)
    return;
  struct value address =
      form->words == 1 ? registers->acc
                       : field_value(placer, item, step->offset_words + 1, instruction->constant);
  step->is_other_unknown =
      resolve(placer, address, (form->reads | form->writes) & ISA_RES_PROGRAM, &step->other);
}

/* A walk stays in its object, and a number plus the frame pointer is on the stack. */
static void update_address(struct registers *registers, const struct isa_instruction *instruction) {
  struct value *current = &registers->ar[registers->arp];
  if (instruction->update >= ISA_UPDATE_SUB_REVERSED && current->kind == VALUE_NUMBER)
    *current = registers->ar[FRAME_POINTER];
  if (instruction->sets_arp)
    registers->arp = instruction->next_arp;
}

static void load_register(struct registers *registers, unsigned number, struct value value) {
  if (number != STACK_POINTER)
    registers->ar[number] = number == FRAME_POINTER && value.kind == VALUE_UNKNOWN ? stack : value;
}

/* ACC is followed only as a table's address plus an index. */
static void update_acc(struct registers *registers, enum isa_op op, struct value constant) {
  if (constant.kind == VALUE_ITEM && (op == ISA_LACC_IMM || op == ISA_ADD_LONG))
    registers->acc = constant;
  else if (isa_forms[op].writes & ~isa_forms[op].reads & ISA_RES_ACC)
    registers->acc = unknown;
}

static uint16_t zeros_after(uint16_t zeros, const struct isa_instruction *instruction) {
  uint16_t bits = (uint32_t)instruction->constant << instruction->shift;
  switch (instruction->op) {
  case ISA_LACC_IMM:
  case ISA_LACL_IMM:
    return ~bits;
  case ISA_AND_IMM:
    return zeros | ~bits;
  case ISA_OR_IMM:
    return zeros & ~bits;
  default:
    return isa_forms[instruction->op].writes & ISA_RES_ACC ? 0 : zeros;
  }
}

/* Assembly is taken at its word if it goes on using its page. */
static void forget_at_call(struct registers *registers, const struct place_item *item) {
  if (notes_exist(item->section->object))
    registers->dp = unknown;
  registers->acc = unknown;
}

static void update_registers(struct registers *registers, const struct place_item *item,
                             const struct isa_instruction *instruction, struct value constant) {
  enum isa_op op = instruction->op;
  struct value stored = op == ISA_SAR    ? registers->ar[instruction->ar]
                        : op == ISA_SACL ? registers->acc
                                         : unknown;
  if (instruction->indirect)
    update_address(registers, instruction);
  if (op == ISA_LAR || op == ISA_LAR_IMM || op == ISA_LAR_LONG)
    load_register(registers, instruction->ar, op == ISA_LAR ? registers->last_stored : constant);
  if (isa_forms[op].writes & ISA_RES_DP)
    registers->dp = op == ISA_LDP_IMM ? constant : unknown;
  if (op == ISA_CALL || op == ISA_CALA)
    forget_at_call(registers, item);
  update_acc(registers, op, constant);
  registers->acc_zeros = zeros_after(registers->acc_zeros, instruction);
  registers->passes = op == ISA_RPT_IMM ? instruction->constant + 1
                      : op == ISA_RPT   ? USUAL_PASSES
                                        : 0;
  registers->last_stored = stored.kind == VALUE_NUMBER ? unknown : stored;
}

void registers_step(struct placer *placer, struct place_item *item, struct registers *registers,
                    const struct isa_instruction *instruction, struct traced *step) {
  unsigned last_word = step->offset_words + isa_forms[step->op].words - 1;
  struct value constant = field_value(placer, item, last_word, instruction->constant);
  step->passes = registers->passes;
  find_data(placer, item, registers, instruction, step);
  find_other(placer, item, registers, instruction, step);
  if (step->op == ISA_LDP_IMM && constant.kind == VALUE_NUMBER)
    rules_reserve_address(placer, constant.number << ISA_PAGE_BITS);
  update_registers(registers, item, instruction, constant);
}
