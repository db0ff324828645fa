/* What instructions do to ACC, P, T and the flags, on values that are known in part. What has no
 * rule here becomes unknown if the instruction table says that it is written. */
#include "state.h"

enum { SHIFT_MASK = ISA_WORD_BITS - 1, PM_RIGHT = 3, PM_RIGHT_BITS = 6 };

static const struct flag unknown_flag = {.truth = MAYBE};

static struct value acc_of(const struct state *state) {
  return state->registers[REGISTER_ACC];
}

static void set(struct machine *m, struct state *state, unsigned number, struct value value) {
  state->registers[number] = machine_name(m, value);
}

struct flag flag_for(struct value value, struct interval interval) {
  struct value sides[] = {value, value};
  bool may_fail = interval.span < bits_mask(value.bits) &&
                  value_narrow(&sides[NO], interval_complement(interval, value.bits));
  struct flag flag = {truth_of(value_narrow(&sides[YES], interval), may_fail),
                      .tested = value.range};
  if ((uint16_t)(value.zeros | value.ones) == UINT16_MAX && value.ones & UINT16_MAX)
    flag.tested = (struct interval){value.ones & UINT16_MAX, 0};
  if (flag.truth != MAYBE || value.symbol < FIRST_SYMBOL)
    return flag;
  flag.symbol = value.symbol;
  for (enum truth side = NO; side <= YES; side++) {
    /* A side that is one number has lost its symbol. */
    sides[side].symbol = value.symbol;
    sides[side].offset = value.offset;
    sides[side].relation = value.relation;
    value_bounds_symbol(sides[side], &flag.when[side]);
  }
  return flag;
}

static struct flag flag_of_bit(struct value value, unsigned position) {
  uint32_t bit = 1U << position;
  if (position == value.bits - 1U)
    return flag_for(value, (struct interval){bit, bit - 1});
  return (struct flag){truth_of(!(value.zeros & bit), !(value.ones & bit)), .tested = value.range};
}

static struct value value_of_flag(struct flag flag) {
  return value_between(LONG_BITS, flag.truth == YES, flag.truth != NO);
}

static struct value extended(const struct state *state, struct value word, unsigned shift) {
  int sxm = shift == ISA_WORD_BITS ? NO : state->modes[MODE_SXM];
  struct value value = value_extend(word, sxm == YES);
  if (sxm == UNKNOWN_MODE)
    value = value_join(value, value_extend(word, true));
  return value_shift_left(value, shift);
}

static struct value extended_by_t(const struct state *state, struct value word) {
  struct value count =
      value_and(state->registers[REGISTER_T], value_constant(ISA_WORD_BITS, SHIFT_MASK));
  struct value all = extended(state, word, count.range.low);
  for (unsigned i = 1; i <= count.range.span; i++)
    all = value_join(all, extended(state, word, count.range.low + i));
  return all;
}

struct value arithmetic_product(const struct state *state) {
  struct value p = state->registers[REGISTER_P];
  int mode = state->modes[MODE_PM];
  return mode == UNKNOWN_MODE ? value_unknown(LONG_BITS)
         : mode == PM_RIGHT   ? value_shift_right(p, PM_RIGHT_BITS, true)
                              : value_shift_left(p, mode * mode);
}

static struct flag carry_of(struct value a, struct value b, struct value result, bool subtracts) {
  int64_t least = value_least(a, false), most = value_most(a, false);
  int64_t b_least = value_least(b, false), b_most = value_most(b, false);
  enum truth truth = subtracts
                         ? truth_of(most >= b_least, least < b_most)
                         : truth_of(most + b_most > UINT32_MAX, least + b_least <= UINT32_MAX);
  if (truth != MAYBE || !subtracts)
    return (struct flag){truth, .tested = result.range};
  if (value_is_constant(a) || value_is_constant(b))
    return flag_for(result, (struct interval){0, value_is_constant(a) ? a.ones : ~b.ones});
  return MAX(most, b_most) <= INT32_MAX ? flag_for(result, (struct interval){0, INT32_MAX})
                                        : unknown_flag;
}

static void accumulate(struct machine *m, struct state *state, struct value b, bool subtracts) {
  struct value a = acc_of(state);
  struct value result = machine_name(m, subtracts ? value_subtract(a, b) : value_add(a, b));
  state->flags[FLAG_C] = carry_of(a, b, result, subtracts);
  if (state->modes[MODE_OVM] != NO) {
    int64_t least =
        value_least(a, true) + (subtracts ? -value_most(b, true) : value_least(b, true));
    int64_t most = value_most(a, true) + (subtracts ? -value_least(b, true) : value_most(b, true));
    if (least < INT32_MIN || most > INT32_MAX)
      result = value_blurred(result);
  }
  set(m, state, REGISTER_ACC, result);
}

/* With a shift of 16, ADD only sets C and SUB only clears it. */
static void accumulate_high(struct machine *m, struct state *state, struct value word,
                            bool subtracts) {
  struct flag before = state->flags[FLAG_C], *after = &state->flags[FLAG_C];
  accumulate(m, state, extended(state, word, ISA_WORD_BITS), subtracts);
  enum truth prevailing = subtracts ? NO : YES;
  if (before.truth == prevailing || (before.truth == MAYBE && after->truth != prevailing))
    *after = (struct flag){before.truth, .tested = after->tested};
}

static struct value absolute(struct value value) {
  int64_t least = value_least(value, true), most = value_most(value, true);
  return least >= 0           ? value
         : least == INT32_MIN ? value_unknown(LONG_BITS)
                              : value_between(LONG_BITS, MAX(-most, 0), MAX(-least, most));
}

static void shift(struct machine *m, struct state *state, enum isa_op op) {
  struct value acc = acc_of(state), carry = value_of_flag(state->flags[FLAG_C]), result;
  bool goes_left = op == ISA_SFL || op == ISA_ROL;
  int sxm = op == ISA_SFR ? state->modes[MODE_SXM] : NO;
  state->flags[FLAG_C] = flag_of_bit(acc, goes_left ? LONG_BITS - 1 : 0);
  result = goes_left ? value_shift_left(acc, 1) : value_shift_right(acc, 1, sxm == YES);
  if (sxm == UNKNOWN_MODE)
    result = value_join(result, value_shift_right(acc, 1, true));
  if (op == ISA_ROL || op == ISA_ROR)
    result = value_or(result, goes_left ? carry : value_shift_left(carry, LONG_BITS - 1));
  set(m, state, REGISTER_ACC, result);
}

static struct flag compare_registers(const struct state *state, unsigned mode) {
  enum { EQUAL, LESS, GREATER, UNEQUAL };
  if (state->modes[MODE_ARP] == UNKNOWN_MODE)
    return unknown_flag;
  struct value difference =
      value_subtract(value_extend(state->registers[state->modes[MODE_ARP]], false),
                     value_extend(state->registers[0], false));
  return flag_for(difference, mode == EQUAL     ? (struct interval){0, 0}
                              : mode == LESS    ? (struct interval){(uint32_t)INT32_MIN, INT32_MAX}
                              : mode == GREATER ? (struct interval){1, INT32_MAX - 1}
                                                : (struct interval){1, UINT32_MAX - 1});
}

static void forget_written(struct machine *m, struct state *state, enum isa_op op,
                           struct value word) {
  static const struct {
    unsigned resource, number;
  } registers[] = {{ISA_RES_ACC, REGISTER_ACC}, {ISA_RES_P, REGISTER_P}, {ISA_RES_T, REGISTER_T}};
  uint32_t writes = isa_forms[op].writes;
  for (size_t i = 0; i < G_N_ELEMENTS(registers); i++) {
    struct value old = state->registers[registers[i].number], unknown = value_unknown(old.bits);
    unknown.reach = reach_join(
        word.reach, isa_forms[op].reads & registers[i].resource ? old.reach : word.reach);
    if (writes & registers[i].resource)
      set(m, state, registers[i].number, unknown);
  }
  if (writes & ISA_RES_C)
    state->flags[FLAG_C] = unknown_flag;
  if (writes & ISA_RES_TC)
    state->flags[FLAG_TC] = unknown_flag;
}

/* Returns false if it is no instruction of the multiplier. */
static bool multiply(struct machine *m, struct state *state, enum isa_op op, struct value word) {
  const struct isa_form *form = &isa_forms[op];
  if (!((form->reads | form->writes) & ISA_RES_P) && op != ISA_LT)
    return false;
  if (op == ISA_LPH || form->timing == ISA_TIMING_MAC) {
    forget_written(m, state, op, word);
    return true;
  }
  if (form->reads & ISA_RES_ACC)
    accumulate(m, state, arithmetic_product(state),
               op == ISA_SPAC || op == ISA_LTS || op == ISA_MPYS || op == ISA_SQRS);
  else if (form->writes & ISA_RES_ACC)
    set(m, state, REGISTER_ACC, arithmetic_product(state));
  if (form->writes & ISA_RES_T)
    set(m, state, REGISTER_T, word);
  if (form->writes & ISA_RES_P)
    set(m, state, REGISTER_P, value_multiply(state->registers[REGISTER_T], word, op != ISA_MPYU));
  return true;
}

/* The operand as the ALU gets it. */
static struct value widened(const struct state *state, const struct isa_instruction *instruction,
                            struct value word) {
  const struct isa_form *form = &isa_forms[instruction->op];
  bool is_high = form->format == ISA_FORMAT_MEM_16 || form->format == ISA_FORMAT_LONG_16;
  unsigned count = is_high ? ISA_WORD_BITS : instruction->shift;
  if (form->reads & ISA_RES_T)
    return extended_by_t(state, word);
  return form->reads & ISA_RES_SXM ? extended(state, word, count)
                                   : value_shift_left(value_extend(word, false), count);
}

static void add_with_carry(struct machine *m, struct state *state, struct value word,
                           bool subtracts) {
  struct value carry = value_of_flag(state->flags[FLAG_C]);
  if (subtracts)
    carry = value_subtract(value_constant(LONG_BITS, 1), carry);
  accumulate(m, state, value_add(value_extend(word, false), carry), subtracts);
}

/* TC is clear only if each pass has shifted ACC, and no more than 31 can. */
static void normalize(struct machine *m, struct state *state, struct interval passes) {
  struct value acc = acc_of(state);
  unsigned zero_bits = acc.zeros == UINT32_MAX ? LONG_BITS : __builtin_ctz(~acc.zeros);
  unsigned shifted_bits = zero_bits + passes.low;
  set(m, state, REGISTER_ACC, value_from_bits(LONG_BITS, zero_bits ? bits_mask(zero_bits) : 0, 0));
  state->flags[FLAG_TC] = (struct flag){shifted_bits < LONG_BITS ? MAYBE : YES,
                                        acc_of(state).symbol,
                                        {{0, UINT16_MAX}, {0, UINT16_MAX}},
                                        shifted_bits,
                                        {shifted_bits, 0}};
}

static void execute_other(struct machine *m, struct state *state,
                          const struct isa_instruction *instruction, struct value word) {
  struct value acc = acc_of(state), t = state->registers[REGISTER_T];
  enum isa_op op = instruction->op;
  if (op == ISA_BIT || (op == ISA_BITT && value_is_constant(t))) {
    unsigned code = op == ISA_BIT ? instruction->shift : t.ones & SHIFT_MASK;
    state->flags[FLAG_TC] = flag_of_bit(word, SHIFT_MASK - code);
  } else if (op == ISA_CMPR) {
    state->flags[FLAG_TC] = compare_registers(state, instruction->constant);
  } else if (op == ISA_NORM) {
    normalize(m, state, (struct interval){1, 0});
  } else if (op == ISA_NEG) {
    state->registers[REGISTER_ACC] = value_constant(LONG_BITS, 0);
    accumulate(m, state, acc, true);
  } else if (op == ISA_CMPL) {
    set(m, state, REGISTER_ACC, value_subtract(value_constant(LONG_BITS, UINT32_MAX), acc));
  } else if (op == ISA_ABS) {
    state->flags[FLAG_C] = unknown_flag;
    set(m, state, REGISTER_ACC, absolute(acc));
  } else if (isa_forms[op].format == ISA_FORMAT_STATUS_BIT) {
    bool is_set = op == ISA_SETC_C || op == ISA_SETC_TC;
    if (isa_forms[op].writes & (ISA_RES_C | ISA_RES_TC))
      state->flags[isa_forms[op].writes & ISA_RES_C ? FLAG_C : FLAG_TC] =
          (struct flag){.truth = is_set};
  } else if (!multiply(m, state, op, word)) {
    forget_written(m, state, op, word);
  }
}

void arithmetic_execute(struct machine *m, struct state *state,
                        const struct isa_instruction *instruction, struct value word) {
  enum isa_op op = instruction->op;
  switch (op) {
  case ISA_LACC:
  case ISA_LACC_16:
  case ISA_LACC_IMM:
  case ISA_LACL:
  case ISA_LACL_IMM:
  case ISA_LACT:
    set(m, state, REGISTER_ACC, widened(state, instruction, word));
    break;
  case ISA_ADD:
  case ISA_ADD_IMM:
  case ISA_ADD_LONG:
  case ISA_ADDS:
  case ISA_ADDT:
    accumulate(m, state, widened(state, instruction, word), false);
    break;
  case ISA_SUB:
  case ISA_SUB_IMM:
  case ISA_SUB_LONG:
  case ISA_SUBS:
  case ISA_SUBT:
    accumulate(m, state, widened(state, instruction, word), true);
    break;
  case ISA_ADD_16:
  case ISA_SUB_16:
    accumulate_high(m, state, word, op == ISA_SUB_16);
    break;
  case ISA_ADDC:
  case ISA_SUBB:
    add_with_carry(m, state, word, op == ISA_SUBB);
    break;
  case ISA_AND:
  case ISA_AND_IMM:
  case ISA_AND_IMM_16:
    set(m, state, REGISTER_ACC, value_and(acc_of(state), widened(state, instruction, word)));
    break;
  case ISA_OR:
  case ISA_OR_IMM:
  case ISA_OR_IMM_16:
    set(m, state, REGISTER_ACC, value_or(acc_of(state), widened(state, instruction, word)));
    break;
  case ISA_XOR:
  case ISA_XOR_IMM:
  case ISA_XOR_IMM_16:
    set(m, state, REGISTER_ACC, value_xor(acc_of(state), widened(state, instruction, word)));
    break;
  case ISA_SFL:
  case ISA_SFR:
  case ISA_ROL:
  case ISA_ROR:
    shift(m, state, op);
    break;
  default:
    execute_other(m, state, instruction, word);
  }
}

/* Sixteen passes of SUBC leave the remainder in the high word, and the quotient in the low one. */
static struct value divided(struct value dividend, struct value divisor) {
  int64_t least = value_least(divisor, false), most = value_most(divisor, false);
  int64_t largest = value_most(dividend, false);
  if (!least || most > INT16_MAX || largest >= least << ISA_WORD_BITS)
    return value_unknown(LONG_BITS);
  struct value quotient =
      value_between(LONG_BITS, value_least(dividend, false) / most, largest / least);
  struct value remainder = value_is_constant(dividend) && least == most
                               ? value_constant(LONG_BITS, largest % least)
                               : value_between(LONG_BITS, 0, MIN(most - 1, largest));
  remainder = value_shift_left(remainder, ISA_WORD_BITS);
  return value_from_bits(LONG_BITS, remainder.zeros & quotient.zeros,
                         remainder.ones | quotient.ones);
}

void arithmetic_repeat(struct machine *m, struct state *state,
                       const struct isa_instruction *instruction, struct value word,
                       struct interval passes) {
  struct value acc = acc_of(state);
  enum isa_op op = instruction->op;
  if ((op == ISA_SFL || op == ISA_SFR) && passes.low + passes.span <= 2 * LONG_BITS) {
    for (unsigned done = 1; done <= passes.low + passes.span; done++) {
      shift(m, state, op);
      acc = done <= passes.low ? acc_of(state) : value_join(acc, acc_of(state));
    }
    state->flags[FLAG_C] = passes.span ? unknown_flag : state->flags[FLAG_C];
    set(m, state, REGISTER_ACC, acc);
    return;
  }
  if (op == ISA_NORM) {
    normalize(m, state, passes);
    return;
  }
  forget_written(m, state, op, word);
  if (op == ISA_SUBC && passes.low == ISA_WORD_BITS && !passes.span)
    set(m, state, REGISTER_ACC, divided(acc, word));
}
