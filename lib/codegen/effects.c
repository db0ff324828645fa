/* What instructions cost, read and write. The chip's come from lib/isa. */
#include "insn.h"

enum {
  ARITHMETIC = ISA_RES_ACC | ISA_RES_C | ISA_RES_OV,
  SCRATCH = ARITHMETIC | ISA_RES_P | ISA_RES_T | ISA_RES_TC, /* what any call destroys */
};

static const struct pseudo_form {
  const char *name;
  uint8_t words, cycles;
  uint32_t reads, writes;
} pseudo_forms[INSN_OP_COUNT - ISA_OP_COUNT] = {
#define PSEUDO(name) [PSEUDO_##name - ISA_OP_COUNT]
    PSEUDO(LOAD_LONG) = {"load_long", 2, 2, ISA_RES_MEM, ARITHMETIC},
    PSEUDO(STORE_LONG) = {"store_long", 2, 2, ISA_RES_ACC, ISA_RES_MEM},
    PSEUDO(STORE_PRODUCT) = {"store_product", 2, 2, ISA_RES_P, ISA_RES_MEM},
    PSEUDO(ADD_LONG) = {"add_long", 2, 2, ISA_RES_ACC | ISA_RES_MEM | ISA_RES_OVM, ARITHMETIC},
    PSEUDO(SUB_LONG) = {"sub_long", 2, 2, ISA_RES_ACC | ISA_RES_MEM | ISA_RES_OVM, ARITHMETIC},
    PSEUDO(STEP) = {"step", 0, 0, ISA_RES_NAMED_AR, ISA_RES_NAMED_AR},
    PSEUDO(STRIDE) = {"stride", 0, 0, ISA_RES_NAMED_AR, ISA_RES_NAMED_AR},
    PSEUDO(STORE_ADDRESS) = {"store_address", 2, 2, 0, ISA_RES_MEM},
    PSEUDO(ADJUST_STACK) = {"adjust_stack", 1, 1, 0, 0},
    PSEUDO(RESERVE) = {"reserve", 0, 0, 0, 0},
    PSEUDO(LEAVE) = {"leave", 0, 0, 0, 0},
    PSEUDO(POINT_INTO_FRAME) = {"point_into_frame", 3, 3, 0, ISA_RES_NAMED_AR},
    PSEUDO(SPIN) = {"spin", 4, 4, 0, 0},
    PSEUDO(ASM) = {"asm", 1, 1, 0, 0},
#undef PSEUDO
};

static const struct pseudo_form *pseudo(unsigned op) {
  return op >= ISA_OP_COUNT ? &pseudo_forms[op - ISA_OP_COUNT] : NULL;
}

const char *insn_name(unsigned op) {
  return pseudo(op) ? pseudo(op)->name : isa_forms[op].mnemonic;
}

unsigned op_words(unsigned op) {
  return pseudo(op) ? pseudo(op)->words : isa_forms[op].words;
}

unsigned op_cycles(unsigned op) {
  return pseudo(op) ? pseudo(op)->cycles : isa_forms[op].cycles;
}

unsigned block_words(const struct block *block) {
  unsigned words = 0;
  FOR_LIST (struct insn, insn, block->first)
    words += op_words(insn->op);
  return words;
}

unsigned insn_access_words(const struct insn *insn) {
  return insn->op >= PSEUDO_LOAD_LONG && insn->op <= PSEUDO_SUB_LONG ? 2 : 1;
}

bool insn_is_call(const struct insn *insn) {
  return insn->op == ISA_CALL || insn->op == ISA_CALA || insn->op == ISA_CC ||
         (insn->op == ISA_B && insn->constant.symbol) ||
         (insn->op == PSEUDO_ASM && insn->constant.value == ASM_OPAQUE);
}

struct call_effects insn_call_effects(const struct insn *insn) {
  if (insn->is_helper)
    return (struct call_effects){0, HELPER_LEVELS, {MODE_KEPT, MODE_UNKNOWN, 0}, false};
  return effects_of_call(insn->constant.symbol);
}

bool insn_is_branch(const struct insn *insn) {
  return insn->op == ISA_B || insn->op == ISA_BCND || insn->op == ISA_BANZ ||
         insn->op == ISA_BACC || insn->op == ISA_RET || insn->op == ISA_RETC;
}

bool insn_is_repeated(const struct insn *insn) {
  return insn->prev && (insn->prev->op == ISA_RPT || insn->prev->op == ISA_RPT_IMM);
}

uint32_t insn_reads(const struct insn *insn) {
  uint32_t reads = pseudo(insn->op) ? pseudo(insn->op)->reads : isa_forms[insn->op].reads;
  if (insn->reads_accumulator || (insn->condition & ISA_COND_GROUP_ACC))
    reads |= ISA_RES_ACC;
  if (insn->condition & ISA_COND_GROUP_C)
    reads |= ISA_RES_C;
  if (insn->condition & ISA_COND_GROUP_TEST)
    reads |= ISA_RES_TC;
  return reads;
}

uint32_t insn_writes(const struct insn *insn) {
  uint32_t writes = pseudo(insn->op) ? pseudo(insn->op)->writes : isa_forms[insn->op].writes;
  return insn_is_call(insn) ? writes | SCRATCH : writes;
}

unsigned insn_registers_read(const struct insn *insn) {
  unsigned registers = insn->operand.kind == OPERAND_REGISTER ? 1u << insn->operand.reg : 0;
  registers |= insn->argument_registers;
  if (insn->op == PSEUDO_STRIDE)
    registers |= 1u << FRAME_POINTER;
  return insn_reads(insn) & ISA_RES_NAMED_AR ? registers | 1u << insn->reg : registers;
}

unsigned insn_registers_written(const struct insn *insn) {
  if (insn_is_call(insn))
    return insn_call_effects(insn).clobbered_registers;
  if (insn->walk == WALK_UNKNOWN)
    return insn_registers_read(insn);
  return insn_writes(insn) & ISA_RES_NAMED_AR ? 1u << insn->reg : 0;
}

bool insn_uses_stack(const struct insn *insn) {
  return insn->operand.kind == OPERAND_STACK || insn->destination.kind == OPERAND_STACK ||
         insn->op == PSEUDO_ADJUST_STACK || insn->op == PSEUDO_LEAVE || insn_is_call(insn);
}

uint16_t inverse_condition(uint16_t condition) {
  static const uint16_t pairs[][2] = {{ISA_COND_EQ, ISA_COND_NEQ},
                                      {ISA_COND_LT, ISA_COND_GEQ},
                                      {ISA_COND_GT, ISA_COND_LEQ},
                                      {ISA_COND_C, ISA_COND_NC},
                                      {ISA_COND_TC, ISA_COND_NTC}};
  for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++) {
    if (condition == pairs[i][0] || condition == pairs[i][1])
      return pairs[i][0] ^ pairs[i][1] ^ condition;
  }
  internal_error("the condition %#x has no inverse", condition);
}
