/* Proves each rule of rules.def, as the compiler reads and expands it: wherever its leaves are in
 * their places and its facts hold, its code leaves the value of its pattern in its place.
 *
 * The leaves are any values. A constant takes each number of its range, or the borders. */
#include "code.h"

#include "select/grammar.h"

enum {
  LEAF_WORDS = 2,
  TEMPORARIES = 8,
  DESTINATION = 12,
  LEAF_REGISTER = 5,
  DISPLACEMENT = 3,
  MAX_PARTS = 8
};

/* What a rule leaves open, beside its constants. */
enum variation {
  INVERTED = 1,    /* NE for EQ */
  NONNEGATIVE = 2, /* words in memory, so that they need no SXM */
  WIDE = 4,        /* where a place takes words and longs */
  HIGH_FIRST = 8,
  SYMBOLIC = 16,
  VARIATIONS = 32
};

struct instance {
  struct bench bench;
  struct function *fn;
  const struct rule *rule;
  unsigned variation, choice; /* of constants */
  unsigned used;              /* the variations that have made a difference */
  bool is_possible, has_more;
  struct node nodes[MAX_PARTS];
  unsigned node_count, leaf_count;
  enum place places[MAX_LEAVES];
  struct expansion e;
  struct bits accumulated; /* the leaf in ACC */
  unsigned accumulated_words;
};

static bool varies(struct instance *it, enum variation variation) {
  it->used |= variation;
  return it->variation & variation;
}

static struct bits *reg(struct instance *it, unsigned index) {
  return &it->bench.registers[index];
}

/* 0 if the pattern does not tell. */
static unsigned words_of_pattern(const struct pattern *pattern) {
  if (!pattern || pattern->kind != PATTERN_OP)
    return pattern && pattern->kind == PATTERN_PLACE ? place_infos[pattern->what].words : 0;
  if (op_infos[pattern->what].words != LIKE_ARGUMENT)
    return op_infos[pattern->what].words;
  return words_of_pattern(pattern->kids[0]);
}

static unsigned words_of_kid(struct instance *it, const struct pattern *pattern, unsigned index,
                             unsigned words) {
  enum op op = pattern->what;
  unsigned own = words_of_pattern(pattern->kids[index]),
           other = words_of_pattern(pattern->kids[!index]);
  if (own)
    return own;
  if (op_infos[op].traits & COMPARES)
    return other ? other : 1u + varies(it, WIDE);
  if (op == OP_LO || op == OP_HI || op == OP_SHLT || op == OP_HELPER || op == OP_SYMMETRIC_HELPER)
    return 2;
  bool is_count = index && (op == OP_SHL || op == OP_SHR || op == OP_SAR);
  return op_infos[op].words == LIKE_ARGUMENT && !is_count ? words : 1;
}

/* Gives the node the widest facts that the pattern accepts. */
static void choose_facts(struct node *node, const struct pattern *pattern) {
  static const struct facts ranges[] = {{INT32_MIN, INT32_MAX, 0, 0},
                                        {INT32_MIN, INT32_MAX, 0, NO_SIGNED_WRAP},
                                        {INT32_MIN, INT32_MAX, 0, NO_UNSIGNED_WRAP},
                                        {INT32_MIN + 1, INT32_MAX, 0, 0},
                                        {0, INT32_MAX, 0, 0},
                                        {0, UINT16_MAX, 0, 0},
                                        {INT16_MIN, INT16_MAX, 0, 0},
                                        {0, 1, 0, 0}};
  for (unsigned i = 0; i < G_N_ELEMENTS(ranges); i++) {
    node->facts = ranges[i];
    if (node->words == 1)
      node->facts = (struct facts){MAX(ranges[i].min, INT16_MIN), MIN(ranges[i].max, INT16_MAX), 0,
                                   ranges[i].wrap};
    if (!pattern->holds || pattern->holds(node))
      return;
  }
  g_error("the proofs do not know a fact that a rule asks for");
}

static struct bits word_at(struct instance *it, unsigned address, unsigned words) {
  const struct bits *memory = it->bench.memory + address;
  return words == 1 ? memory[0] : bits_pair(solver, memory[0], memory[1]);
}

static void add_leaf(struct instance *it, const struct node *node, enum place place,
                     struct operand operand) {
  it->places[it->leaf_count] = place;
  it->e.leaves[it->leaf_count] = node;
  it->e.operands[it->leaf_count++] = operand;
}

/* Returns the value of a constant leaf. */
static struct bits choose_constant(struct instance *it, const struct pattern *pattern,
                                   unsigned words, bool is_count) {
  struct node *node = frame_node(it->fn, it->fn->variables->pdata[0], DISPLACEMENT);
  struct node *symbol = symbol_node(it->fn, it->fn->symbol, -DISPLACEMENT);
  if (pattern->is_leaf && !pattern->is_leaf(node) && pattern->is_leaf(symbol) && words == 1 &&
      varies(it, SYMBOLIC)) {
    node = symbol;
  } else if (!pattern->is_leaf || !pattern->is_leaf(node)) {
    g_autoptr(GArray) borders = border_constants(words);
    unsigned first = pattern->is_leaf ? is_count : pattern->first;
    unsigned count = !pattern->is_leaf ? pattern->last - first + 1
                     : is_count        ? bits_of(it->nodes) - 1
                                       : borders->len;
    unsigned index = it->choice % count;
    it->has_more |= it->choice + 1 < count;
    node = constant_node(it->fn, words,
                         pattern->is_leaf && !is_count ? g_array_index(borders, uint32_t, index)
                                                       : first + index);
  }
  it->is_possible &=
      (!pattern->is_leaf || pattern->is_leaf(node)) && (!pattern->holds || pattern->holds(node));
  if (!pattern->is_literal)
    add_leaf(it, node, PLACE_NONE, leaf_operand(node));
  return node->op == OP_CONST ? bits_number(node->value)
                              : APPLY(ADD, it->bench.address, bits_number(signed_value(node)));
}

static struct bits end_bit(struct bits value, enum place place, unsigned words) {
  return APPLY(AND, APPLY(SHR, value, bits_number(place == PLACE_lsb ? 0 : words * WORD_BITS - 1)),
               bits_number(1));
}

/* What ACC has to be, to hold `value` in a place; of `low` and `high`, with `rest` beside it. */
static struct bits accumulator_with(struct bits value, enum place place, struct bits rest) {
  return place == PLACE_sext   ? bits_sext(solver, value)
         : place == PLACE_zext ? bits_zext(solver, value)
         : place == PLACE_top  ? bits_pair(solver, bits_number(0), value)
         : place == PLACE_high ? bits_pair(solver, rest, value)
         : place == PLACE_low  ? bits_pair(solver, value, bits_high(solver, rest))
                               : value;
}

static struct bits put_leaf(struct instance *it, struct node *node, enum place place) {
  struct bits value = any_bits(node->words * WORD_BITS);
  unsigned address = LEAF_WORDS * it->leaf_count;
  if (kind_of(place) == IN_ACC) {
    *reg(it, CHIP_ACC) = accumulator_with(value, place, *reg(it, CHIP_ACC));
    it->accumulated_words = node->words;
    return it->accumulated = value;
  }
  if (place == PLACE_ar) {
    add_leaf(it, node, place, register_operand(LEAF_REGISTER, DISPLACEMENT));
    return APPLY(ADD, *reg(it, CHIP_AR0 + LEAF_REGISTER), bits_number(DISPLACEMENT));
  }
  if (kind_of(place) == OPERAND) {
    node->facts.min = node->words == 1 && varies(it, NONNEGATIVE) ? 0 : node->facts.min;
    add_leaf(it, node, place, direct_operand(NULL, (int)address));
    return word_at(it, address, node->words);
  }
  if (place == PLACE_lsb || place == PLACE_msb)
    *reg(it, CHIP_C) = end_bit(value, place, node->words);
  else if (place == PLACE_p || place == PLACE_t || place == PLACE_push)
    return place == PLACE_push ? it->bench.pushed : *reg(it, place == PLACE_p ? CHIP_P : CHIP_T);
  else
    g_error("the proofs do not know the place %s", place_infos[place].name);
  return value;
}

static struct bits operate(struct instance *it, const struct node *node, unsigned words,
                           struct bits *kids) {
  struct bits result;
  if (node->op == OP_LOAD_PROGRAM)
    return any_function("program", bits_zext(solver, kids[0]), bits_number(0));
  if (node->op == OP_HELPER || node->op == OP_SYMMETRIC_HELPER)
    return any_function("helper", *reg(it, CHIP_ACC), it->bench.pushed);
  if (node->op == OP_STRIDE)
    kids[1] = *reg(it, CHIP_AR0);
  /* lower_arithmetic() masks the count of a long. */
  if ((node->op == OP_SHL || node->op == OP_SHR || node->op == OP_SAR) && words == 2)
    assume(APPLY(ULT, kids[1], bits_number(LONG_BITS)));
  assume_exact(node->op, words, kids[0], kids[1], node->facts.wrap);
  g_assert_true(operation_meaning(solver, node->op, words, kids, &result));
  return result;
}

/* The one fact of a comparison: it must refuse any two longs whose difference is no long, or is the
 * one that cannot be negated. */
static void assume_near(const struct pattern *pattern, struct bits x, struct bits y) {
  static const int32_t borders[] = {INT32_MIN, INT32_MIN + 1, -1, 0, 1, INT32_MAX};
  struct node a = {.words = 2}, b = a, comparison = {.arguments = (struct node *[]){&a, &b}};
  for (unsigned i = 0, count = G_N_ELEMENTS(borders); i < count * count; i++) {
    a.facts.min = a.facts.max = borders[i / count];
    b.facts.min = b.facts.max = borders[i % count];
    g_assert_true(!pattern->holds(&comparison) ||
                  ABS((int64_t)a.facts.min - b.facts.min) <= INT32_MAX);
  }
  assume_exact(OP_SUB, 2, x, y, NO_SIGNED_WRAP);
  assume_exact(OP_SUB, 2, y, x, NO_SIGNED_WRAP);
}

/* Sets the leaves up, and returns the value. */
static struct bits instantiate(struct instance *it, const struct pattern *pattern, unsigned words,
                               bool is_count) {
  if (pattern->kind != PATTERN_OP && pattern->kind != PATTERN_PLACE)
    return choose_constant(it, pattern, words, is_count);
  struct node *node = &it->nodes[it->node_count++];
  *node = (struct node){.op = pattern->kind == PATTERN_OP ? pattern->what : OP_PARAMETER,
                        .words = words};
  bool is_near = has_trait(node, COMPARES) && pattern->holds;
  choose_facts(node, is_near ? &(struct pattern){0} : pattern);
  if (has_trait(node, COMPARES) && varies(it, INVERTED))
    node->op = inverse_comparison(node->op);
  struct bits kids[3] = {0};
  bool shifts = node->op == OP_SHL || node->op == OP_SHR || node->op == OP_SAR;
  for (unsigned i = 0; i < 2 && pattern->kids[i]; i++)
    kids[i] = instantiate(it, pattern->kids[i], words_of_kid(it, pattern, i, words), shifts && i);
  struct bits value = pattern->kind == PATTERN_OP
                          ? operate(it, node, words_of_kid(it, pattern, 0, words), kids)
                          : put_leaf(it, node, pattern->what);
  assume_within(value, words, node->facts);
  if (is_near)
    assume_near(pattern, kids[0], kids[1]);
  return value;
}

static struct bits is_in_place(struct instance *it, struct bits value, enum place place) {
  unsigned words = place_infos[place].words;
  if (kind_of(place) == IN_ACC)
    return are_equal(*reg(it, CHIP_ACC), accumulator_with(value, place, *reg(it, CHIP_ACC)), 2);
  if (kind_of(place) == STORED)
    return are_equal(word_at(it, DESTINATION, words), value, words);
  if (kind_of(place) != CONDITION)
    return are_equal(*reg(it, place == PLACE_p ? CHIP_P : CHIP_T), value, words);
  if (it->e.counter.kind) /* BANZ tests it as BCND would ACC */
    *reg(it, CHIP_ACC) = bits_zext(solver, APPLY(ADD, *reg(it, CHIP_AR0 + it->e.counter.reg),
                                                 bits_number(it->e.counter.offset)));
  return are_equal(bench_condition(&it->bench, it->e.condition), value, 1);
}

static void print_pattern(const struct pattern *pattern) {
  fputs(pattern->kind == PATTERN_OP      ? op_infos[pattern->what].name
        : pattern->kind == PATTERN_PLACE ? place_infos[pattern->what].name
                                         : "constant",
        stderr);
  for (unsigned i = 0; i < 2 && pattern->kids[i]; i++) {
    fputs(i ? ", " : "(", stderr);
    print_pattern(pattern->kids[i]);
    fputs(i || !pattern->kids[1] ? ")" : "", stderr);
  }
}

static bool reads_once_each(const struct instance *it) {
  for (unsigned i = 0; i < it->leaf_count * LEAF_WORDS; i++) {
    enum place place = it->places[i / LEAF_WORDS];
    if ((place == PLACE_mem || place == PLACE_mem32) &&
        it->bench.reads[i] != (i % LEAF_WORDS < place_infos[place].words))
      return false;
  }
  return true;
}

/* `chain`, unless NULL, goes on from the test that the rule leaves. */
static bool prove_instance(struct instance *it, const struct rule *chain) {
  const struct rule *rule = it->rule;
  g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(struct insn));
  struct cursor at = {.fn = it->fn, .drafts = code, .frequency = 1};
  bench_start(&it->bench);
  it->e = (struct expansion){.at = &at,
                             .destination = direct_operand(NULL, DESTINATION),
                             .temporaries = {direct_operand(NULL, TEMPORARIES),
                                             direct_operand(NULL, TEMPORARIES + LEAF_WORDS)}};
  struct bits value = instantiate(it, rule->pattern, place_infos[rule->place].words, false);
  if (!it->is_possible)
    return true;
  it->e.node = rule->pattern->kind == PATTERN_OP ? it->nodes : NULL;
  expand_rule(&it->e, rule);
  it->e.node = NULL;
  if (chain)
    expand_rule(&it->e, chain);
  for (unsigned i = 0; i < code->len; i++) {
    unsigned op = g_array_index(code, struct insn, i).op;
    it->bench.starts_high |=
        op >= PSEUDO_LOAD_LONG && op <= PSEUDO_SUB_LONG && varies(it, HIGH_FIRST);
  }
  if (it->variation & ~it->used)
    return true;
  bench_run(&it->bench, code);
  struct bits claim = is_in_place(it, value, chain ? chain->place : rule->place);
  if (rule->carry != PLACE_NONE)
    claim = APPLY(
        AND, claim,
        APPLY(EQ, *reg(it, CHIP_C), end_bit(it->accumulated, rule->carry, it->accumulated_words)));
  if (reads_once_each(it) && claim_prove(claim) == PROVED)
    return true;
  fprintf(stderr, "not proved: %s, ", place_infos[rule->place].name);
  print_pattern(rule->pattern);
  fprintf(stderr, ", in variation %u with constants %u\n", it->variation, it->choice);
  print_code(code);
  return false;
}

static bool prove_rule(struct function *fn, const struct rule *rule, const struct rule *chain) {
  unsigned used = 0, possible = 0;
  for (unsigned variation = 0; variation < VARIATIONS; variation++) {
    for (unsigned choice = 0, has_more = !(variation & ~used); has_more; choice++) {
      struct instance it = {
          .fn = fn, .rule = rule, .variation = variation, .choice = choice, .is_possible = true};
      if (!prove_instance(&it, chain))
        return false;
      used |= it.used;
      possible += it.is_possible;
      has_more = it.has_more;
    }
  }
  g_assert_cmpuint(possible, >, 0);
  return true;
}

static bool starts_from_test(const struct rule *rule) {
  return rule->pattern->kind == PATTERN_PLACE && rule->pattern->what == PLACE_test;
}

int main(void) {
  struct codegen_options options = {.max_repeat = CODEGEN_DEFAULT_MAX_REPEAT};
  struct function *fn = example_function(&options);
  variable_new(fn, 1);
  const struct grammar *grammar = grammar_of(fn->module);
  g_autoptr(GPtrArray) rules = g_ptr_array_new();
  g_ptr_array_extend(rules, grammar->leaves, NULL, NULL);
  g_ptr_array_extend(rules, grammar->chains, NULL, NULL);
  for (unsigned op = 0; op < OP_KINDS; op++)
    g_ptr_array_extend(rules, grammar->by_op[op], NULL, NULL);
  unsigned failures = 0;
  /* What a test leaves in ACC and C depends on its rule, so each is proved with all that follow it.
   */
  FOR_EACH (const struct rule, rule, rules) {
    failures += !starts_from_test(rule) && !prove_rule(fn, rule, NULL);
    FOR_EACH (const struct rule, chain, grammar->chains)
      failures += rule->place == PLACE_test && starts_from_test(chain) &&
                  (chain->step_count || kind_of(chain->place) != CONDITION) &&
                  !prove_rule(fn, rule, chain);
  }
  printf("%u rules, %u failures\n", rules->len, failures);
  return failures > 0;
}
