/* From a first word to what the core needs to know about it. */
#include "core/core.h"

static void run_undefined(struct machine *machine) {
  machine_fault(machine, "0x%04x is not an instruction",
                *bus_cell(&machine->bus, SPACE_PROGRAM, machine->step.pc));
  machine->cpu.pc = machine->step.pc;
}

static enum addressing addressing_of(const struct isa_instruction *instruction) {
  enum isa_op op = instruction->op;
  bool is_sst = op == ISA_SST0 || op == ISA_SST1;
  if (!isa_layout_of(op)->has_address)
    return ADDRESSING_NONE;
  if (!instruction->indirect)
    return is_sst ? ADDRESSING_PAGE_ZERO : ADDRESSING_DIRECT;
  return is_sst || op == ISA_SAR || op == ISA_NORM ? ADDRESSING_UPDATE_LATE : ADDRESSING_INDIRECT;
}

static void decode_accesses(enum isa_op op, struct decoded *decoded) {
  const struct isa_form *form = &isa_forms[op];
  uint32_t touched = form->reads | form->writes;
  bool is_bldd = op == ISA_BLDD_FROM || op == ISA_BLDD_TO;
  decoded->reads_operand = form->reads & ISA_RES_MEM && op != ISA_BLDD_FROM;
  decoded->writes_operand = form->writes & ISA_RES_MEM && !decoded->reads_operand;
  decoded->has_other = is_bldd || touched & (ISA_RES_PROGRAM | ISA_RES_IO);
  decoded->writes_other = op == ISA_BLDD_TO || form->writes & (ISA_RES_PROGRAM | ISA_RES_IO);
  decoded->other_space = is_bldd ? SPACE_DATA : touched & ISA_RES_IO ? SPACE_IO : SPACE_PROGRAM;
}

static int stack_effect_of(enum isa_op op) {
  if (!(isa_forms[op].writes & ISA_RES_STACK))
    return 0;
  return op == ISA_POP || op == ISA_POPD || op == ISA_RET || op == ISA_RETC ? -1 : 1;
}

static bool acc_passes(int acc, unsigned condition) {
  switch (condition & ISA_COND_GROUP_ACC) {
  case ISA_COND_EQ:
    return acc == 0;
  case ISA_COND_NEQ:
    return acc != 0;
  case ISA_COND_LT:
    return acc < 0;
  case ISA_COND_GT:
    return acc > 0;
  case ISA_COND_LEQ:
    return acc <= 0;
  case ISA_COND_GEQ:
    return acc >= 0;
  default:
    return true;
  }
}

static bool state_passes(unsigned state, unsigned condition) {
  unsigned carry = condition & ISA_COND_GROUP_C, test = condition & ISA_COND_GROUP_TEST;
  return acc_passes(state & STATE_NEGATIVE ? -1 : !(state & STATE_ZERO), condition) &&
         carry != (state & STATE_C ? ISA_COND_NC : ISA_COND_C) &&
         test != (state & STATE_TC ? ISA_COND_NTC : ISA_COND_TC) &&
         (test != ISA_COND_BIO || state & STATE_BIO_LOW);
}

static uint32_t passing_states(unsigned condition) {
  uint32_t states = 0;
  for (unsigned state = 0; state < STATE_COUNT; state++)
    states |= (uint32_t)state_passes(state, condition) << state;
  return states;
}

void core_decode(uint16_t word, struct decoded *decoded) {
  struct isa_instruction instruction;
  unsigned words = isa_decode(word, 0, &instruction);
  if (!words) {
    *decoded = (struct decoded){.execute = run_undefined, .op = ISA_NOP, .words = 1};
    return;
  }
  enum isa_op op = instruction.op;
  enum isa_format format = isa_forms[op].format;
  bool shifts_16 = format == ISA_FORMAT_MEM_16 || format == ISA_FORMAT_LONG_16;
  *decoded = (struct decoded){
      .execute = core_effects[op],
      .constant = isa_layout_of(op)->has_condition ? instruction.condition : instruction.constant,
      .passing_states = passing_states(instruction.condition),
      .op = op,
      .words = words,
      .addressing = addressing_of(&instruction),
      .offset = instruction.offset,
      .update = instruction.update,
      .sets_arp = instruction.sets_arp && op != ISA_LST0 && op != ISA_LST1,
      .next_arp = instruction.next_arp,
      .ar = instruction.ar,
      .shift = shifts_16 ? ISA_WORD_BITS : instruction.shift,
      .stack_effect = stack_effect_of(op),
  };
  decode_accesses(op, decoded);
}
