/* Which bits of a result of the ALU or the multiplier are unknown, given those of its operands. A
 * rule may call too many unknown, but a bit-field or mask that is set must come out known. */
#include "analysis/unwritten.h"

/* A value on its way into the ALU, with its shadow. */
struct term {
  uint32_t value;
  struct shadow shadow;
};

static struct term extended_term(uint16_t value, struct shadow shadow, bool is_signed,
                                 unsigned shift) {
  uint32_t wide = is_signed ? (uint32_t)(int16_t)value : value;
  uint32_t unknown = is_signed ? (uint32_t)(int16_t)shadow.unknown : shadow.unknown;
  return (struct term){wide << shift, with_bits(shadow, unknown << shift)};
}

static struct term operand_term(const struct unwritten *check, const struct step *step,
                                struct shadow operand) {
  const struct cpu *before = &check->machine->before;
  uint32_t reads = isa_forms[step->instruction->op].reads;
  bool by_t = reads & ISA_RES_T;
  struct term term = extended_term(step->operand, operand, reads & ISA_RES_SXM && before->sxm,
                                   by_t ? before->t % ISA_WORD_BITS : step->instruction->shift);
  if (by_t && check->r.t.unknown % ISA_WORD_BITS)
    term.shadow = with_bits(check->r.t, ALL_BITS);
  return term;
}

static struct term product_term(const struct unwritten *check) {
  const struct cpu *before = &check->machine->before;
  return (struct term){cpu_shift_product(before->p, before->pm),
                       with_bits(check->r.p, cpu_shift_product(check->r.p.unknown, before->pm))};
}

struct shadow unwritten_shifted_product(const struct unwritten *check) {
  return product_term(check).shadow;
}

/* A bit of a sum is known if the smallest and the largest possible sum agree on it. */
static void add(struct unwritten *check, struct term term, bool subtracts, bool with_carry) {
  const struct cpu *before = &check->machine->before;
  struct registers *r = &check->r;
  struct shadow carry = with_carry ? r->c : KNOWN;
  uint32_t value = subtracts ? ~term.value : term.value;
  uint64_t carry_in = with_carry ? before->c : subtracts;
  uint64_t low = (uint64_t)(before->acc & ~r->acc.unknown) + (value & ~term.shadow.unknown) +
                 (carry_in & ~carry.unknown);
  uint64_t high = (uint64_t)(before->acc | r->acc.unknown) + (value | term.shadow.unknown) +
                  (carry_in | carry.unknown);
  uint64_t unknown = r->acc.unknown | term.shadow.unknown | (low ^ high);
  struct shadow source = term.shadow.unknown ? term.shadow : r->acc.unknown ? r->acc : carry;
  r->acc = with_bits(source, before->ovm && unknown & SIGN_BIT ? ALL_BITS : unknown);
  r->c = with_bits(source, unknown >> 32 & 1);
}

/* With a shift of 16 the old carry may survive. */
static void add_high(struct unwritten *check, struct term term, bool subtracts) {
  const struct cpu *before = &check->machine->before;
  struct shadow old = check->r.c;
  add(check, term, subtracts, false);
  bool carries = subtracts ? before->acc < term.value : before->acc + term.value < before->acc;
  if (!check->r.c.unknown && !carries)
    check->r.c = old;
}

static struct shadow times_known(struct shadow factor, uint32_t known) {
  if (!known)
    return KNOWN;
  uint32_t unknown = factor.unknown << __builtin_ctz(known);
  return with_bits(factor, known & (known - 1) ? and_above(unknown) : unknown);
}

static void multiply(struct unwritten *check, uint16_t value, struct shadow shadow,
                     bool is_signed) {
  struct term t = extended_term(check->machine->cpu.t, check->r.t, is_signed, 0);
  struct term other = extended_term(value, shadow, is_signed, 0);
  check->r.p = !other.shadow.unknown ? times_known(t.shadow, other.value)
               : !t.shadow.unknown
                   ? times_known(other.shadow, t.value)
                   : with_bits(t.shadow, and_above(t.shadow.unknown | other.shadow.unknown));
}

/* A known bit of either side that is `deciding` settles the result. */
static void combine(struct unwritten *check, struct term term, uint32_t deciding) {
  struct shadow acc = check->r.acc;
  uint32_t settled = (~acc.unknown & ~(check->machine->before.acc ^ deciding)) |
                     (~term.shadow.unknown & ~(term.value ^ deciding));
  check->r.acc = merged(term.shadow, acc, (acc.unknown | term.shadow.unknown) & ~settled);
}

static void shift(struct unwritten *check, enum isa_op op) {
  struct registers *r = &check->r;
  struct shadow acc = r->acc, entering = op == ISA_ROL || op == ISA_ROR ? r->c : KNOWN;
  bool left = op == ISA_SFL || op == ISA_ROL;
  if (op == ISA_SFR && check->machine->before.sxm)
    entering = with_bits(acc, acc.unknown >> 31);
  r->c = with_bits(acc, left ? acc.unknown >> 31 : acc.unknown & 1);
  r->acc = merged(acc, entering,
                  left ? acc.unknown << 1 | entering.unknown
                       : acc.unknown >> 1 | entering.unknown << 31);
}

/* For instructions that mix all their input bits. */
static void scramble(struct unwritten *check, struct shadow operand, struct shadow *flag) {
  check->r.acc = if_any(operand.unknown ? operand : check->r.acc, ALL_BITS);
  *flag = if_any(check->r.acc, 1);
}

static void negate(struct unwritten *check, enum isa_op op) {
  struct registers *r = &check->r;
  r->c = op == ISA_NEG ? if_any(r->acc, 1) : KNOWN;
  r->acc.unknown =
      op == ISA_ABS && r->acc.unknown & SIGN_BIT ? ALL_BITS : and_above(r->acc.unknown);
}

void unwritten_follow_alu(struct unwritten *check, const struct step *step, struct shadow operand) {
  struct registers *r = &check->r;
  enum isa_op op = step->instruction->op;
  struct term term = operand_term(check, step, operand);
  switch (op) {
  case ISA_ZALR:
    r->acc = with_bits(operand, operand.unknown << ISA_WORD_BITS);
    break;
  case ISA_ADD:
  case ISA_ADD_IMM:
  case ISA_ADD_LONG:
  case ISA_ADDS:
  case ISA_ADDT:
  case ISA_ADDC:
    add(check, term, false, op == ISA_ADDC);
    break;
  case ISA_SUB:
  case ISA_SUB_IMM:
  case ISA_SUB_LONG:
  case ISA_SUBS:
  case ISA_SUBT:
  case ISA_SUBB:
    add(check, term, true, op == ISA_SUBB);
    break;
  case ISA_ADD_16:
  case ISA_SUB_16:
    add_high(check, term, op == ISA_SUB_16);
    break;
  case ISA_AND:
  case ISA_AND_IMM:
  case ISA_AND_IMM_16:
    combine(check, term, 0);
    break;
  case ISA_OR:
  case ISA_OR_IMM:
  case ISA_OR_IMM_16:
    combine(check, term, ALL_BITS);
    break;
  case ISA_XOR:
  case ISA_XOR_IMM:
  case ISA_XOR_IMM_16:
  case ISA_CMPL:
    r->acc = merged(term.shadow, r->acc, r->acc.unknown | term.shadow.unknown);
    break;
  case ISA_SFL:
  case ISA_SFR:
  case ISA_ROL:
  case ISA_ROR:
    shift(check, op);
    break;
  case ISA_ABS:
  case ISA_NEG:
    negate(check, op);
    break;
  case ISA_SUBC:
  case ISA_NORM:
    scramble(check, operand, op == ISA_SUBC ? &r->c : &r->tc);
    break;
  default: /* a load */
    r->acc = term.shadow;
  }
}

/* Every form takes the product, loads T and multiplies in this order, as far as it does these. */
void unwritten_follow_multiplier(struct unwritten *check, const struct step *step,
                                 struct shadow operand) {
  struct registers *r = &check->r;
  enum isa_op op = step->instruction->op;
  const struct isa_form *form = &isa_forms[op];
  if (form->reads & ISA_RES_ACC)
    add(check, product_term(check),
        op == ISA_SPAC || op == ISA_LTS || op == ISA_MPYS || op == ISA_SQRS, false);
  else if (form->writes & ISA_RES_ACC)
    r->acc = product_term(check).shadow;
  if (form->writes & ISA_RES_T)
    r->t = operand;
  if (op == ISA_LPH)
    r->p = merged(operand, r->p, operand.unknown << ISA_WORD_BITS | (uint16_t)r->p.unknown);
  else if (form->reads & ISA_RES_PROGRAM)
    multiply(check, step->other_value, KNOWN, true);
  else if (form->writes & ISA_RES_P)
    multiply(check, step->operand, operand, op != ISA_MPYU);
}
