/* The code of a rule: instructions of the chip, and macros for what depends on a number. The same
 * expansion emits the code or, with a cursor that has no block, prices it. */
#include "grammar.h"

#include <string.h>

/* What a branch that cannot be turned round is likely to lose. */
static const double ONE_WAY_CYCLES = 0.6;

static struct constant as_constant(struct operand operand) {
  return (struct constant){operand.symbol, operand.offset};
}

struct operand leaf_operand(const struct node *leaf) {
  return (struct operand){.kind = leaf->op == OP_FRAME ? OPERAND_FRAME_ADDRESS : OPERAND_CONSTANT,
                          .symbol = leaf->symbol,
                          .variable = leaf->variable,
                          .offset = signed_value(leaf)};
}

/* For a register that cannot point at the destination and have the value to be stored at once. */
static void copy_from_stack(struct expansion *e, struct operand to) {
  emit_on(e->at, ISA_PSHD, stack_operand(ISA_UPDATE_NONE));
  emit_on(e->at, ISA_POPD, to);
}

static void expand_address(struct expansion *e, const struct operand *a) {
  bool is_in_frame = a[0].kind == OPERAND_VARIABLE && !a[0].variable->is_static;
  struct operand first = is_in_frame ? stack_operand(ISA_UPDATE_NONE) : a[0];
  emit_on(e->at, PSEUDO_STORE_ADDRESS, first)->destination = a[1];
  if (is_in_frame)
    copy_from_stack(e, a[0]);
}

static void expand_pointer(struct expansion *e, const struct operand *a) {
  bool is_self = a[0].kind == OPERAND_REGISTER && a[0].reg == a[1].reg;
  struct operand first = is_self ? stack_operand(ISA_UPDATE_NONE) : a[0];
  emit_register(e->at, ISA_SAR, a[1].reg, first)->reg_offset = a[1].offset;
  if (is_self)
    copy_from_stack(e, a[0]);
}

static void expand_store32(struct expansion *e, const struct operand *a) {
  emit_on(e->at, PSEUDO_STORE_LONG, a[0])->shift = a[1].offset;
}

static void expand_right(struct expansion *e, const struct operand *a) {
  emit_shift(e->at, ISA_SFR, a[0].offset, e->step->sxm);
}

/* The second argument is the count to reckon with. */
static void expand_repeat(struct expansion *e, const struct operand *a) {
  if (e->step->arguments[0].source == FROM_NUMBER)
    emit_number(e->at, ISA_RPT_IMM, a[0].offset);
  else
    emit_on(e->at, ISA_RPT, a[0]);
  e->at->cycles += a[1].offset;
}

static void expand_helper(struct expansion *e, const struct operand *a) {
  (void)a;
  struct insn *call = emit_call_to(e->at, e->node ? e->node->symbol : NULL);
  call->popped_words = e->node && e->node->argument_count > 1 ? e->node->arguments[1]->words : 0;
  call->is_helper = call->reads_accumulator = true;
}

static void expand_if(struct expansion *e, const struct operand *a) {
  bool is_inverse = e->node && is_inverted(e->node->op);
  e->condition = is_inverse ? inverse_condition(a[0].offset) : a[0].offset;
}

/* BANZ tests a register for free, but can only branch if it is not zero. */
static void expand_if_equal(struct expansion *e, const struct operand *a) {
  expand_if(e, (struct operand[]){number_operand(ISA_COND_EQ)});
  e->counter = operand_plus(a[0], -a[1].offset);
  e->at->cycles += ONE_WAY_CYCLES + (a[1].offset != 0);
  e->at->words += a[1].offset != 0;
}

/* Gets the condition into C, and C into an empty ACC. */
static void expand_truth(struct expansion *e, const struct operand *a) {
  (void)a;
  uint16_t condition = e->condition ? e->condition : ISA_COND_GT;
  if (condition == ISA_COND_EQ || condition == ISA_COND_GT)
    emit(e->at, ISA_NEG);
  if (condition == ISA_COND_NEQ || condition == ISA_COND_LEQ)
    emit_number(e->at, ISA_SUB_IMM, 1);
  if (condition == ISA_COND_GEQ)
    emit(e->at, ISA_CMPL);
  if (condition != ISA_COND_EQ && condition != ISA_COND_NEQ && (condition & ISA_COND_GROUP_ACC))
    emit(e->at, ISA_SFL);
  emit_number(e->at, ISA_LACL_IMM, 0);
  emit(e->at, ISA_ROL);
  if (condition == ISA_COND_NC)
    emit_number(e->at, ISA_XOR_IMM, 1);
}

#define SIMPLE_MACRO(name, statement)                                                              \
  static void expand_##name(struct expansion *e, const struct operand *a) {                        \
    statement;                                                                                     \
  }
SIMPLE_MACRO(load, emit_load_constant(e->at, a[0].offset))
SIMPLE_MACRO(add, emit_add_constant(e->at, a[0].offset))
SIMPLE_MACRO(load16, emit_load_word_constant(e->at, as_constant(a[0])))
SIMPLE_MACRO(add16, emit_add_word_constant(e->at, as_constant(a[0])))
SIMPLE_MACRO(compare, emit_compare_constant(e->at, a[0].offset))
SIMPLE_MACRO(and, emit_and_constant(e->at, a[0].offset))
SIMPLE_MACRO(or, emit_logic_constant(e->at, ISA_OR_IMM, a[0].offset))
SIMPLE_MACRO(xor, emit_logic_constant(e->at, ISA_XOR_IMM, a[0].offset))
SIMPLE_MACRO(left, emit_shift(e->at, ISA_SFL, a[0].offset, NEED_NOTHING))
SIMPLE_MACRO(load32, emit_on(e->at, PSEUDO_LOAD_LONG, a[0]))
SIMPLE_MACRO(stride, emit_register(e->at, ISA_SAR, FRAME_POINTER, a[0]))
SIMPLE_MACRO(add32, emit_on(e->at, PSEUDO_ADD_LONG, a[0]))
SIMPLE_MACRO(sub32, emit_on(e->at, PSEUDO_SUB_LONG, a[0]))
SIMPLE_MACRO(store_product, emit_on(e->at, PSEUDO_STORE_PRODUCT, a[0]))

const struct macro *find_macro(const char *name) {
#define FIXED(name)                                                                                \
  { #name, expand_##name, false }
#define VARYING(name)                                                                              \
  { #name, expand_##name, true }
  static const struct macro macros[] = {
    FIXED(pointer),
    FIXED(stride),
    FIXED(address),
    FIXED(load32),
    FIXED(add32),
    FIXED(sub32),
    FIXED(store32),
    FIXED(store_product),
    FIXED(repeat),
    FIXED(helper),
    FIXED(if),
    FIXED(truth),
    VARYING(if_equal),
    VARYING(load),
    VARYING(add),
    VARYING(load16),
    VARYING(add16),
    VARYING(compare),
    VARYING(and),
    VARYING(or),
    VARYING(xor),
    VARYING(left),
    VARYING(right)
  };
#undef FIXED
#undef VARYING
  for (unsigned i = 0; i < G_N_ELEMENTS(macros); i++) {
    if (!strcmp(macros[i].name, name))
      return &macros[i];
  }
  return NULL;
}

static struct operand source_of(struct expansion *e, const struct argument *argument) {
  switch (argument->source) {
  case FROM_LEAF:
    return e->operands[argument->index];
  case FROM_TEMPORARY:
    return e->temporaries[argument->index];
  case FROM_DESTINATION:
    return e->destination;
  case FROM_STACK:
    return stack_operand(ISA_UPDATE_NONE);
  default:
    return number_operand(0);
  }
}

static struct operand evaluate(struct expansion *e, const struct argument *argument) {
  struct operand operand = source_of(e, argument);
  if (operand.kind != OPERAND_CONSTANT)
    return operand_plus(operand, argument->part == PART_HI);
  uint32_t value = operand.offset;
  switch (argument->part) {
    /* clang-format off */
  case PART_LO: value = (int16_t)value; break;
  case PART_HI: value = (int16_t)(value >> WORD_BITS); break;
  case PART_UNSIGNED: value &= WORD_MASK; break;
  case PART_UP: value <<= WORD_BITS; break;
  case PART_BIT: value = WORD_BITS - 1 - __builtin_ctz(value); break;
  case WHOLE: break;
    /* clang-format on */
  }
  operand.offset = (int32_t)(value * argument->sign + argument->bias);
  return operand;
}

/* A word that is not negative extends alike either way. */
enum need step_need(const struct step *step, const struct node *const *leaves) {
  const struct argument *first = &step->arguments[0];
  const struct node *leaf =
      step->argument_count && first->source == FROM_LEAF ? leaves[first->index] : NULL;
  bool extends_word = leaf && leaf->words == 1 && !step->macro && step->op != ISA_SUBC;
  return extends_word && is_nonnegative(leaf) ? NEED_NOTHING : step->sxm;
}

/* The arguments come in this order: memory, constant, shift. */
static void expand_instruction(struct expansion *e, const struct operand *a) {
  const struct isa_layout *layout = isa_layout_of(e->step->op);
  struct insn *insn = emit_on(e->at, e->step->op, layout->has_address ? *a++ : (struct operand){0});
  if (layout->constant.bits || isa_forms[insn->op].words == 2)
    insn->constant = as_constant(*a++);
  insn->shift = a->offset;
  insn->sxm = step_need(e->step, e->leaves);
  insn->saturates = e->step->saturates;
}

void expand_rule(struct expansion *e, const struct rule *rule) {
  for (e->step = rule->steps; e->step < rule->steps + rule->step_count; e->step++) {
    struct operand arguments[MAX_STEP_ARGUMENTS] = {0};
    for (unsigned i = 0; i < e->step->argument_count; i++)
      arguments[i] = evaluate(e, &e->step->arguments[i]);
    (e->step->macro ? e->step->macro->expand : expand_instruction)(e, arguments);
  }
}
