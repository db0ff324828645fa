/* The shortest code for operations with a constant. An instruction takes eight bits, or a word that
 * it shifts left by up to 15 and extends as SXM says. */
#include "insn.h"

static bool is_short(int64_t value) {
  return value >= 0 && value <= MAX_SHORT;
}

static unsigned shift_for(int64_t value) {
  return ABS(value) <= INT16_MAX ? 0 : MIN(__builtin_ctzll(value), MAX_SHIFT);
}

static bool is_shifted_word(int64_t value) {
  return value >> shift_for(value) >= INT16_MIN && value >> shift_for(value) <= UINT16_MAX;
}

static void emit_shifted_word(struct cursor *at, enum isa_op op, int64_t value) {
  int32_t word = (int32_t)(value >> shift_for(value));
  struct insn *insn = emit_number(at, op, word);
  insn->shift = shift_for(value);
  insn->sxm = word < 0 ? NEED_SET : word > INT16_MAX ? NEED_CLEAR : NEED_NOTHING;
}

bool is_one_operand(uint32_t value) {
  return is_shifted_word(value);
}

void emit_compare_constant(struct cursor *at, uint32_t value) {
  if (is_short(value))
    emit_number(at, ISA_SUB_IMM, (int32_t)value);
  else
    emit_shifted_word(at, ISA_SUB_LONG, value);
}

void emit_add_constant(struct cursor *at, int32_t value) {
  int64_t size = ABS((int64_t)value);
  if (!size)
    return;
  if (value == INT32_MIN) {
    emit_logic_constant(at, ISA_XOR_IMM, value);
  } else if (is_short(size)) {
    emit_number(at, value < 0 ? ISA_SUB_IMM : ISA_ADD_IMM, (int32_t)size);
  } else if (is_shifted_word(size)) {
    emit_shifted_word(at, value < 0 ? ISA_SUB_LONG : ISA_ADD_LONG, size);
  } else {
    int32_t rest = value % (1 << MAX_SHIFT);
    emit_add_constant(at, value - rest);
    emit_add_constant(at, rest);
  }
}

void emit_load_constant(struct cursor *at, int32_t value) {
  if (is_short(value)) {
    emit_number(at, ISA_LACL_IMM, value);
  } else if (value < 0 && is_short(-(int64_t)value)) { /* as short as LACC, and without SXM */
    emit_number(at, ISA_LACL_IMM, 0);
    emit_add_constant(at, value);
  } else if (is_shifted_word(value)) {
    emit_shifted_word(at, ISA_LACC_IMM, value);
  } else {
    int32_t low = value & WORD_MASK;
    bool extends = low > INT16_MAX && is_shifted_word(low) && shift_for(low) == 0;
    emit_load_constant(at, extends ? (int16_t)low : low);
    emit_logic_constant(at, ISA_XOR_IMM, (extends ? ~value : value) & ~WORD_MASK);
  }
}

void emit_load_word_constant(struct cursor *at, struct constant constant) {
  constant.value = (int16_t)constant.value;
  struct insn *load =
      emit(at, !constant.symbol && is_short(constant.value) ? ISA_LACL_IMM : ISA_LACC_IMM);
  load->constant = constant;
}

void emit_add_word_constant(struct cursor *at, struct constant constant) {
  constant.value = (int16_t)constant.value;
  if (!constant.symbol && is_short(ABS(constant.value)))
    emit_add_constant(at, constant.value);
  else
    emit(at, ISA_ADD_LONG)->constant = constant;
}

/* One instruction of the family of `op`, if the bits of `value` lie within a word of each other. */
static bool emit_bits(struct cursor *at, enum isa_op op, uint32_t value) {
  unsigned shift = value <= WORD_MASK ? 0 : MIN(__builtin_ctz(value), WORD_BITS);
  if (value >> shift > WORD_MASK)
    return false;
  enum isa_op upper = op == ISA_AND_IMM  ? ISA_AND_IMM_16
                      : op == ISA_OR_IMM ? ISA_OR_IMM_16
                                         : ISA_XOR_IMM_16;
  emit_number(at, shift == WORD_BITS ? upper : op, (int32_t)(value >> shift))->shift =
      shift % WORD_BITS;
  return true;
}

void emit_logic_constant(struct cursor *at, enum isa_op op, uint32_t value) {
  if (op == ISA_XOR_IMM && value == UINT32_MAX) {
    emit(at, ISA_CMPL);
  } else if (value && !emit_bits(at, op, value)) {
    emit_bits(at, op, value & WORD_MASK);
    emit_bits(at, op, value & ~WORD_MASK);
  }
}

void emit_and_constant(struct cursor *at, uint32_t value) {
  if (emit_bits(at, ISA_AND_IMM, value))
    return;
  /* AND clears all that its word does not cover; so set the other bits in the complement. */
  emit(at, ISA_CMPL);
  emit_logic_constant(at, ISA_OR_IMM, ~value);
  emit(at, ISA_CMPL);
}

void emit_shift(struct cursor *at, enum isa_op op, unsigned count, enum need sxm) {
  /* RPT costs a cycle and saves all words but two. */
  unsigned unrolled = at->fn->prefers_size || at->frequency < 1 ? 2 : 8;
  while (count) {
    unsigned run = MIN(count, at->fn->module->options->max_repeat);
    if (run > unrolled) {
      emit_number(at, ISA_RPT_IMM, (int32_t)run - 1);
      at->cycles += run - 1;
    } else {
      run = 1;
    }
    emit(at, op)->sxm = sxm;
    count -= run;
  }
}

void emit_load_register(struct cursor *at, int reg, struct constant constant) {
  constant.value = (int16_t)constant.value;
  struct insn *load =
      emit(at, !constant.symbol && is_short(constant.value) ? ISA_LAR_IMM : ISA_LAR_LONG);
  load->reg = (int8_t)reg;
  load->constant = constant;
}

void emit_advance(struct cursor *at, int reg, int distance) {
  struct operand operand =
      reg == STACK_POINTER ? stack_operand(ISA_UPDATE_NONE) : register_operand(reg, 0);
  while (distance) {
    int part = CLAMP(distance, -MAX_SHORT, MAX_SHORT);
    if (ABS(part) == 1) {
      operand.update = part > 0 ? ISA_UPDATE_INCREMENT : ISA_UPDATE_DECREMENT;
      emit_on(at, ISA_MAR, operand);
    } else {
      emit_on(at, part > 0 ? ISA_ADRK : ISA_SBRK, operand)->constant.value = ABS(part);
    }
    distance -= part;
  }
}

void split_pair(struct function *fn, struct insn *pair, bool starts_high) {
  static const enum isa_op halves[][2] = {{ISA_ADDS, ISA_ADD_16},
                                          {ISA_SACL, ISA_SACH},
                                          {ISA_SPL, ISA_SPH},
                                          {ISA_ADDS, ISA_ADD_16},
                                          {ISA_SUBS, ISA_SUB_16}};
  struct cursor at = cursor_before(fn, pair);
  for (unsigned i = 0; i < 2; i++) {
    unsigned half = starts_high ^ i;
    enum isa_op op = halves[pair->op - PSEUDO_LOAD_LONG][half];
    if (pair->op == PSEUDO_LOAD_LONG && i == 0)
      op = half ? ISA_LACC_16 : ISA_LACL;
    struct insn *insn = emit_on(&at, op, operand_plus(pair->operand, (int)half));
    insn->shift = pair->shift;
    insn->cannot_overflow = pair->op == PSEUDO_LOAD_LONG;
  }
  insn_remove(pair);
}
