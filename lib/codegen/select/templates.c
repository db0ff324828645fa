/* The code of a rule: instructions of the chip, and macros for what depends on a number. The same
 * expansion emits the code or, with a cursor that has no block, prices it. */
#include "select.h"

#include <string.h>

/* A share of the SETC or CLRC that a need for a mode may cost. */
static const double MODE_COST = 0.3;
/* Shaved off a move, which costs less if either side ends up in a register. */
static const double MOVE_DISCOUNT = 0.1;

static bool is_pricing(const struct expansion *e) {
  return !e->at->block;
}

static struct constant as_constant(struct operand operand) {
  return (struct constant){operand.symbol, operand.offset};
}

static void expand_is(struct expansion *e, const struct operand *a) {
  e->result = a[0];
}

static void expand_direct(struct expansion *e, const struct operand *a) {
  e->result = a[0];
  e->result.kind = a[0].kind == OPERAND_CONSTANT ? OPERAND_DIRECT : OPERAND_VARIABLE;
  if (!a[0].symbol && !a[0].variable)
    e->result.offset &= WORD_MASK;
}

static void expand_through(struct expansion *e, const struct operand *a) {
  e->result =
      (struct operand){.kind = OPERAND_POINTER, .variable = a[0].variable, .offset = a[1].offset};
  e->at->cycles += 1; /* the register may have to be loaded */
  e->at->words += 0.5;
}

static void expand_put(struct expansion *e, const struct operand *a) {
  const struct binding *leaf = &e->operands[e->step->arguments[0].index];
  if (!is_pricing(e))
    reduce_prepared(e->selector, leaf->tree, leaf->pattern->what, a[1]);
}

static void emit_priced_move(struct expansion *e, const struct operand *a, unsigned words) {
  emit_move(e->at, a[0], a[1], words)->constant.value = a[2].offset;
  double more = 2.0 * (words - 1) + (e->step->argument_count > 2) - MOVE_DISCOUNT;
  e->at->words += more;
  e->at->cycles += more;
}

static void expand_move(struct expansion *e, const struct operand *a) {
  emit_priced_move(e, a, 1);
}

static void expand_move32(struct expansion *e, const struct operand *a) {
  emit_priced_move(e, a, 2);
}

static void expand_address(struct expansion *e, const struct operand *a) {
  emit_on(e->at, PSEUDO_STORE_ADDRESS, stack_operand(ISA_UPDATE_NONE))->destination = a[0];
}

static void expand_store32(struct expansion *e, const struct operand *a) {
  struct insn *store = emit_on(e->at, PSEUDO_STORE_LONG, a[0]);
  store->shift = a[1].offset;
  store->form = store->shift ? 0 : FORM_LONG;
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
  struct insn *call = emit_call_to(e->at, is_pricing(e) ? NULL : e->tree->node->symbol);
  call->is_helper = call->reads_accumulator = true;
}

static void expand_if(struct expansion *e, const struct operand *a) {
  if (is_pricing(e))
    return;
  bool is_inverse = !e->tree->is_value && is_inverted(e->tree->node->op);
  e->selector->condition = is_inverse ? inverse_condition(a[0].offset) : a[0].offset;
}

/* Gets the condition into C, and C into an empty ACC. */
static void expand_truth(struct expansion *e, const struct operand *a) {
  (void)a;
  uint16_t condition = is_pricing(e) ? ISA_COND_GT : e->selector->condition;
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
SIMPLE_MACRO(load32, emit_load_as(e->at, a[0], FORM_LONG))
SIMPLE_MACRO(add32, emit_on(e->at, PSEUDO_ADD_LONG, a[0]))
SIMPLE_MACRO(sub32, emit_on(e->at, PSEUDO_SUB_LONG, a[0]))
SIMPLE_MACRO(store_product, emit_on(e->at, PSEUDO_STORE_PRODUCT, a[0]))

const struct macro *find_macro(const char *name) {
#define FIXED(name)                                                                                \
  { #name, expand_##name, false }
#define VARYING(name)                                                                              \
  { #name, expand_##name, true }
  static const struct macro macros[] = {
    FIXED(is),
    FIXED(direct),
    FIXED(through),
    FIXED(put),
    FIXED(move),
    FIXED(move32),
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
  const struct binding *leaf = &e->operands[argument->index];
  struct operand *temporary = &e->temporaries[argument->index];
  switch (argument->source) {
  case FROM_LEAF:
    if (!leaf->tree)
      return (struct operand){0};
    return leaf->pattern->kind == PATTERN_PLACE ? leaf->tree->operand
                                                : leaf_operand(e->selector, leaf->tree->node);
  case FROM_TEMPORARY:
    if (!temporary->kind && !is_pricing(e))
      *temporary = variable_operand(variable_new(e->at->fn, argument->index == 2 ? 2 : 1));
    return *temporary;
  case FROM_DESTINATION:
    return e->destination;
  case FROM_STACK:
  case FROM_PUSH:
    return stack_operand(argument->source == FROM_PUSH ? ISA_UPDATE_INCREMENT : ISA_UPDATE_NONE);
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
static enum need need_of(const struct expansion *e) {
  const struct argument *first = &e->step->arguments[0];
  const struct tree *leaf = e->operands[first->index].tree;
  bool is_word =
      e->step->argument_count && first->source == FROM_LEAF && leaf && leaf->node->words == 1;
  return is_word && e->step->op != ISA_SUBC && is_nonnegative(leaf->node) ? NEED_NOTHING
                                                                          : e->step->sxm;
}

/* The arguments come in this order: memory, constant, shift. */
static void expand_instruction(struct expansion *e, const struct operand *a) {
  const struct isa_layout *layout = isa_layout_of(e->step->op);
  struct insn *insn = emit_on(e->at, e->step->op, layout->has_address ? *a++ : (struct operand){0});
  if (layout->constant.bits || isa_forms[insn->op].words == 2)
    insn->constant = as_constant(*a++);
  insn->shift = a->offset;
  insn->form = e->step->form;
  insn->sxm = need_of(e);
  insn->saturates = e->step->saturates;
}

struct operand expand_rule(struct selector *s, struct cursor *at, const struct rule *rule,
                           struct tree *tree, const struct match *match,
                           struct operand destination) {
  struct expansion e = {.selector = s, .at = at, .tree = tree, .destination = destination};
  for (unsigned i = 0, count = 0; i < match->count; i++) {
    const struct pattern *leaf = match->leaves[i].pattern;
    enum timing timing = leaf->kind == PATTERN_PLACE ? place_infos[leaf->what].timing : AHEAD;
    if (timing == AHEAD || timing == ON_REQUEST)
      e.operands[count++] = match->leaves[i];
  }
  for (e.step = rule->steps; e.step < rule->steps + rule->step_count; e.step++) {
    struct operand arguments[MAX_STEP_ARGUMENTS] = {0};
    for (unsigned i = 0; i < e.step->argument_count; i++)
      arguments[i] = evaluate(&e, &e.step->arguments[i]);
    (e.step->macro ? e.step->macro->expand : expand_instruction)(&e, arguments);
    at->words += e.step->sxm ? MODE_COST : 0;
    at->cycles += e.step->sxm ? MODE_COST : 0;
  }
  return e.result;
}
