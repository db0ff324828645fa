/* Runs the nodes. */
#include "check.h"

/* An RPT of more passes is checked by one pass that stands for all. */
enum { MAX_SPELLED_PASSES = 8, MAX_TRIED_PASSES = 2048 };

struct bits step_value(struct check *c, const struct step *step) {
  if (!step->is_leaf)
    return c->values[step->slot];
  switch (step->op) {
  case OP_CONST:
    return bits_number(step->value);
  case OP_SYMBOL:
    return address_of(c, (struct constant){step->symbol, (int16_t)step->value});
  case OP_FRAME:
    return term_plus(frame_address(c, step->variable), (int16_t)step->value);
  default:
    return c->poison;
  }
}

static struct bits argument(struct check *c, const struct step *step, unsigned index) {
  return step_value(c, step->arguments[index]);
}

static struct bits sum_of_two(struct check *c, struct bits x, int64_t factor, struct bits y) {
  return term_combine(&c->terms, 1, x, factor, y);
}

static struct bits long_of(struct check *c, struct bits low, struct bits high) {
  if (is_poison(c, low) || is_poison(c, high))
    return c->poison;
  return term_force(&c->terms, bits_pair(algebra_of(c), low, high));
}

/* Values */

static struct bits opaque_word(struct check *c, int64_t function, struct bits x, struct bits y) {
  return c->effort == EFFORT_TRIAL
             ? bits_number(atom_evaluate(ATOM_OPAQUE, function, x.number, y.number))
             : term_opaque(&c->terms, function, x, y);
}

/* A helper is any function of its operands. */
struct bits helper_result(struct check *c, const struct step *helper, struct bits x,
                          struct bits y) {
  struct bits operands[2] = {x, y}, halves[2];
  for (unsigned i = 0; i < 2; i++) {
    operands[i] = i < helper->argument_count
                      ? term_reduce(&c->terms, term_force(&c->terms, operands[i]),
                                    helper->arguments[i]->words * WORD_BITS)
                      : bits_number(0);
  }
  for (unsigned half = 0; half < 2; half++) {
    int64_t function = 2 * (int64_t)helper->symbol->id + half;
    halves[half] = opaque_word(c, function, operands[0], operands[1]);
    if (helper->op == OP_SYMMETRIC_HELPER)
      halves[half] =
          sum_of_two(c, halves[half], 1, opaque_word(c, function, operands[1], operands[0]));
  }
  if (!helper->value || helper->value > WORD_BITS)
    return long_of(c, halves[0], halves[1]);
  int64_t half = two_to(helper->value - 1);
  struct bits wraps = term_quotient(&c->terms, term_plus(halves[0], half), helper->value);
  return term_narrow(&c->terms, sum_of_two(c, halves[0], -2 * half, wraps),
                     (struct interval){-half, half - 1});
}

/* Longs whose facts let their difference fit may be compared by it. */
static void assume_difference(struct check *c, const struct step *step,
                              const struct bits *arguments) {
  struct facts x = step->arguments[0]->facts, y = step->arguments[1]->facts;
  struct interval range = {(int64_t)x.min - y.max, (int64_t)x.max - y.min};
  if (step->arguments[0]->words == 1 || !arguments[0].node || !arguments[1].node ||
      !interval_within(range, -INT32_MAX, INT32_MAX))
    return;
  struct bits minuend = term_view(&c->terms, arguments[0], LONG_BITS, true);
  struct bits difference =
      sum_of_two(c, minuend, -1, term_view(&c->terms, arguments[1], LONG_BITS, true));
  term_assume(&c->terms, difference, LONG_BITS, range);
  term_assume(&c->terms, term_scale(&c->terms, -1, difference), LONG_BITS,
              (struct interval){-range.max, -range.min});
}

struct bits derive(struct check *c, const struct step *step) {
  struct bits arguments[3] = {0}, result;
  for (unsigned i = 0; i < MIN(step->argument_count, G_N_ELEMENTS(arguments)); i++) {
    if (is_poison(c, arguments[i] = argument(c, step, i)))
      return c->poison;
  }
  if (step->op == OP_LT || step->op == OP_GE)
    assume_difference(c, step, arguments);
  if (step->op == OP_LOAD_PROGRAM)
    return read_program(c, arguments[0]);
  if (step->op == OP_HELPER || step->op == OP_SYMMETRIC_HELPER)
    return helper_result(c, step, arguments[0], arguments[1]);
  if (step->argument_count &&
      operation_meaning(algebra_of(c), step->op, step->arguments[0]->words, arguments, &result))
    return term_force(&c->terms, result);
  STOP(c, CANNOT_TELL, "the meaning of %s is not known", op_infos[step->op].name);
  return c->poison;
}

static bool assume_no_wrap(struct check *c, const struct step *step, bool is_signed) {
  struct terms *terms = &c->terms;
  unsigned bits = step->words * WORD_BITS;
  const struct step *last = step->arguments[step->argument_count - 1];
  if (is_poison(c, argument(c, step, 0)) || is_poison(c, step_value(c, last)) ||
      (step->op == OP_SHL && (last->op != OP_CONST || last->value >= WORD_BITS)))
    return true;
  struct bits x = term_view(terms, argument(c, step, 0), bits, is_signed);
  struct bits exact = step->op == OP_NEG ? term_scale(terms, -1, x)
                      : step->op == OP_SHL
                          ? term_scale(terms, two_to(last->value), x)
                          : sum_of_two(c, x, step->op == OP_ADD ? 1 : -1,
                                       term_view(terms, step_value(c, last), bits, is_signed));
  return term_assume(terms, exact, bits,
                     is_signed ? (struct interval){step->facts.min, step->facts.max}
                               : (struct interval){0, two_to(bits) - 1});
}

struct bits assume_facts(struct check *c, const struct step *step, struct bits value) {
  unsigned bits = step->words * WORD_BITS;
  struct interval range = {step->facts.min, step->facts.max};
  bool is_sum =
      step->op == OP_ADD || step->op == OP_SUB || step->op == OP_NEG || step->op == OP_SHL;
  if (is_poison(c, value) || !bits || op_infos[step->op].traits & COMPARES || step->op == OP_SEXT)
    return value;
  for (unsigned is_signed = 0; is_sum && step->is_derived && is_signed < 2; is_signed++) {
    if (step->facts.wrap & (is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP) &&
        !assume_no_wrap(c, step, is_signed))
      return c->poison;
  }
  if (!value.node && value.number & step->facts.zeros)
    return c->poison;
  if (range.max - range.min == two_to(bits) - 1)
    return value;
  return term_assume(&c->terms, term_view(&c->terms, value, bits, true), bits, range) ? value
                                                                                      : c->poison;
}

/* Memory */

static unsigned order_for(struct check *c, const struct step *step) {
  return step->is_volatile ? ++c->orders : 0;
}

static struct bits load(struct check *c, const struct step *step) {
  struct bits address = argument(c, step, 0);
  const struct step *object = step->arguments[0]->object;
  unsigned order = order_for(c, step);
  struct bits low = source_reads(c, address, object, order);
  return step->words == 1 ? low
                          : long_of(c, low, source_reads(c, term_plus(address, 1), object, order));
}

static void store(struct check *c, const struct step *step) {
  struct bits address = argument(c, step, 0), value = argument(c, step, 1);
  unsigned order = order_for(c, step);
  for (unsigned i = 0; i < step->arguments[1]->words; i++) {
    if (i && !is_poison(c, value))
      value = term_force(&c->terms, bits_high(algebra_of(c), value));
    source_writes(c, term_plus(address, i), step->arguments[0]->object, order, value);
  }
}

static struct bits addend(struct check *c, const struct step *step, struct bits word,
                          struct bits index) {
  struct algebra *a = algebra_of(c);
  enum reduction kind = step->value & REDUCE_KIND;
  if (kind == REDUCE_SIGNED || kind == REDUCE_UNSIGNED)
    return kind == REDUCE_SIGNED ? bits_sext(a, word) : bits_zext(a, word);
  struct bits factor = kind == REDUCE_SQUARES
                           ? word
                           : read_program(c, sum_of_two(c, argument(c, step, 1), 1, index));
  return bits_apply(a, BITS_MUL, bits_sext(a, word), bits_sext(a, factor));
}

/* A run is volatile if either side is, and a local copy is the other side. */
static unsigned order_in_run(struct check *c, const struct step *step, unsigned side) {
  const struct step *object = step->arguments[side]->object;
  return object && object->op == OP_FRAME ? 0 : order_for(c, step);
}

/* Returns what the pass adds to the sum of a REDUCE. */
static struct bits run_pass(struct check *c, const struct step *step, struct bits index) {
  bool descends =
      step->op == OP_DELAY_LINE || (step->op == OP_REDUCE && step->value & REDUCE_DOWNWARDS);
  struct bits at = sum_of_two(c, argument(c, step, 0), descends ? -1 : 1, index),
              word = argument(c, step, 1);
  const struct step *object = step->arguments[0]->object;
  if (step->op == OP_MOVE)
    word = source_reads(c, sum_of_two(c, word, 1, index), step->arguments[1]->object,
                        order_in_run(c, step, 1));
  else if (step->op == OP_MOVE_PROGRAM)
    word = read_program(c, sum_of_two(c, word, 1, index));
  else if (step->op != OP_FILL)
    word = source_reads(c, at, object, 0);
  bool delays = step->op == OP_DELAY_LINE ||
                (step->op == OP_REDUCE && (step->value & REDUCE_KIND) == REDUCE_PRODUCTS_AND_DELAY);
  if (delays || step->op != OP_REDUCE)
    source_writes(c, term_plus(at, delays), object, order_in_run(c, step, 0), word);
  if (step->op == OP_REDUCE && is_poison(c, word))
    STOP(c, CANNOT_TELL, "the source adds an undefined word");
  return step->op == OP_REDUCE ? term_force(&c->terms, addend(c, step, word, index))
                               : bits_number(0);
}

static struct bits run_any_pass(struct check *c, const struct step *step, int64_t first,
                                struct bits last) {
  struct bits pass = unknown_bits(c, WORD_BITS);
  struct bits rest = step->op == OP_REDUCE ? unknown_bits(c, LONG_BITS) : bits_number(0);
  add_effect(c, (struct effect){EFFECT_RUN, .is_pending = true, .address = last, .value = pass,
                                .arguments = arena_copy(c->arena, &rest, sizeof rest)});
  return sum_of_two(c, rest, 1, run_pass(c, step, term_plus(pass, first)));
}

static struct bits repeat(struct check *c, const struct step *step) {
  for (unsigned i = 0; i < step->argument_count; i++) {
    if (is_poison(c, argument(c, step, i)) && (step->op != OP_FILL || i != 1))
      STOP(c, CANNOT_TELL, "an operand of %s is undefined", op_infos[step->op].name);
  }
  struct bits last = term_view(&c->terms, argument(c, step, 2), WORD_BITS, false);
  struct bits sum = step->op == OP_REDUCE ? argument(c, step, 3) : bits_number(0);
  if (last.node)
    return sum_of_two(c, sum, 1, run_any_pass(c, step, 0, last));
  if (c->effort == EFFORT_TRIAL && last.number >= MAX_TRIED_PASSES) /* its time is quadratic */
    STOP(c, CANNOT_TELL, "a repeat is too long to try");
  for (int64_t done = 0, run; done <= last.number && !c->is_stopped; done += run) {
    run = MIN(last.number + 1 - done, c->fn->module->options->max_repeat);
    run = run > MAX_SPELLED_PASSES && c->effort != EFFORT_TRIAL ? run : 1;
    sum = sum_of_two(c, sum, 1,
                     run > 1 ? run_any_pass(c, step, done, bits_number(run - 1))
                             : run_pass(c, step, bits_number(done)));
  }
  return sum;
}

/* The arguments of the effect are those of the step, but a STRUCT gives all its words. */
static struct bits event(struct check *c, const struct step *step) {
  unsigned count = 0;
  for (unsigned i = 0; i < step->argument_count; i++)
    count += step->arguments[i]->op == OP_STRUCT ? step->arguments[i]->value : 1;
  struct bits *arguments = ARENA_ARRAY(c->arena, struct bits, count), *next = arguments;
  for (unsigned i = 0; i < step->argument_count; i++) {
    const struct step *given = step->arguments[i];
    if (given->op != OP_STRUCT)
      *next++ = step_value(c, given);
    for (unsigned word = 0; given->op == OP_STRUCT && word < given->value; word++)
      *next++ = source_reads(c, term_plus(step_value(c, given), word), given->object, 0);
  }
  bool is_barrier = op_infos[step->op].traits & (WRITES_MEMORY | TERMINATES);
  struct bits result = step->words ? unknown_bits(c, step->words * WORD_BITS) : bits_number(0);
  add_effect(c, (struct effect){EFFECT_EVENT, .is_pending = true, .is_barrier = is_barrier,
                                .order = ++c->orders, .value = result, .arguments = arguments});
  return result;
}

static struct bits is_nonzero(struct check *c, const struct step *step) {
  struct bits value = step_value(c, step);
  if (is_poison(c, value))
    return value;
  return term_combine(&c->terms, 1, bits_number(1), -1,
                      term_is_zero(&c->terms, value, step->words * WORD_BITS));
}

static struct bits run_step(struct check *c, const struct step *step) {
  switch (step->op) {
  case OP_PARAMETER:
    return parameter_value(c, step);
  case OP_LOAD:
    return load(c, step);
  case OP_STORE:
    store(c, step);
    return bits_number(0);
  case OP_SET_COUNTER:
  case OP_SET_STRIDE:
    return c->values[step->sets->slot] = argument(c, step, 0);
  case OP_STRUCT:
  case OP_TABLE:
    return argument(c, step, 0);
  case OP_BRANCH:
    return is_nonzero(c, step->arguments[0]);
  case OP_COUNT: {
    struct bits goes_on = is_nonzero(c, step->arguments[0]);
    c->values[step->arguments[0]->slot].number--;
    return goes_on;
  }
  case OP_ASM:
    if (*step->text)
      return event(c, step);
    if (c->effort != EFFORT_TRIAL) /* a fence, of which nothing is left in the code */
      add_effect(c, (struct effect){EFFECT_EVENT, .is_barrier = true});
    return bits_number(0);
  case OP_KEEP:
  case OP_JUMP:
  case OP_UNREACHABLE:
    return bits_number(1);
  default:
    if (op_infos[step->op].traits & REPEATS)
      return repeat(c, step);
    return op_infos[step->op].traits & IS_ORDERED || step->op == OP_RETURN ? event(c, step)
                                                                           : derive(c, step);
  }
}

/* Where paths have joined, what each of them assumed is gone. */
static void assume_again(struct check *c, const struct source_block *block,
                         const struct step *step) {
  struct step known = *step;
  for (unsigned i = 0; known.is_derived && known.facts.wrap && i < step->argument_count; i++)
    known.is_derived = block_has_value(block, step->arguments[i]);
  assume_facts(c, &known, c->values[step->slot]);
}

struct bits run_block(struct check *c) {
  struct state *s = c->state;
  FOR_EACH (struct step, step, s->block->carried)
    c->values[step->slot] = s->carried[step_index];
  FOR_EACH (struct step, step, s->block->carried) {
    if (s->is_joined || (step->op == OP_PHI && step->block == s->block))
      assume_again(c, s->block, step);
  }
  s->is_joined = false;
  struct bits value = {0};
  FOR_EACH (struct step, step, s->block->steps) {
    c->step = step;
    if (step->op != OP_PHI && !c->is_stopped)
      value = c->values[step->slot] = assume_facts(c, step, run_step(c, step));
  }
  return value;
}

void carry_into(struct check *c, struct state *state, const struct source_block *to) {
  unsigned edge = 0;
  g_ptr_array_find(to->predecessors, state->block, &edge);
  state->carried = ARENA_ARRAY(c->arena, struct bits, to->carried->len);
  FOR_EACH (struct step, step, to->carried)
    state->carried[step_index] =
        step_value(c, step->op == OP_PHI && step->block == to ? step->arguments[edge] : step);
  state->block = to;
}
