/* Proves the folds of lib/codegen/ssa/fold*.c. They are C, so they are shown random expressions.
 * Whenever one takes a way through them that few have taken, Z3 proves that the result has the
 * value of the expression, for all values of its variables. all_lines_run.sh then sees to it that
 * these expressions have run every line, so that a new fold cannot go unproved. */
#include "solver.h"

enum {
  EXPRESSIONS = 400000,
  PROOFS_FOR_EACH_BLOCK = 4,
  TRIES_FOR_EACH_BLOCK = 12,
  BLOCK_SLOTS = 1 << 16,
  MAX_DEPTH = 3,
  MAX_MADE = 64
};

/* Coverage. The compiler calls the first of these in each basic block of the folds. */

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __sanitizer_cov_trace_pc(void);
void __gcov_reset(void);
/* NOLINTEND(bugprone-reserved-identifier) */

static struct {
  uint8_t proofs[BLOCK_SLOTS], tries[BLOCK_SLOTS];
  uint16_t path[BLOCK_SLOTS];
  unsigned length;
} blocks;

void __sanitizer_cov_trace_pc(void) { /* NOLINT(bugprone-reserved-identifier) */
  blocks.path[blocks.length++ % BLOCK_SLOTS] =
      (uintptr_t)__builtin_return_address(0) - (uintptr_t)fold;
}

/* Expressions */

struct maker {
  struct builder b;
  uint64_t seed;
  struct node *made[MAX_MADE];
  unsigned count;
  const GArray *constants[2];
};

static unsigned below(struct maker *m, unsigned limit) {
  m->seed = m->seed * 6364136223846793005 + 1442695040888963407;
  return (m->seed >> LONG_BITS) % limit;
}

static struct node *random_constant(struct maker *m, unsigned words) {
  const GArray *constants = m->constants[words - 1];
  return constant_node(
      m->b.fn, words,
      g_array_index(constants, uint32_t, below(m, below(m, 2) ? 5 : constants->len)));
}

static struct node *random_leaf(struct maker *m, unsigned words) {
  struct function *fn = m->b.fn;
  unsigned choice = below(m, 24);
  if (choice < 8)
    return random_constant(m, words);
  if (choice < 11 && words == 1)
    return choice == 8 ? frame_node(fn, fn->variables->pdata[0], (int)below(m, 3))
                       : symbol_node(fn, fn->symbol, (int)below(m, 3));
  return choice == 11 && !below(m, 4) ? undefined_node(fn, words)
                                      : node_add(&m->b, OP_PARAMETER, words, 0, NULL);
}

static struct node *random_value(struct maker *m, unsigned words, unsigned depth);

static struct node *random_count(struct maker *m, unsigned words, unsigned depth) {
  if (!below(m, 8))
    return NODE_ADD(&m->b, OP_AND, 1, random_value(m, 1, depth),
                    constant_node(m->b.fn, 1, words * WORD_BITS - 1));
  return constant_node(m->b.fn, 1, below(m, below(m, 2) ? 3 : words * WORD_BITS));
}

static struct node *random_truth(struct maker *m) {
  if (!below(m, 3))
    return constant_node(m->b.fn, 1, below(m, 2));
  struct node *x = random_value(m, 1, 0);
  return NODE_ADD(&m->b, OP_LT, 1, x, random_value(m, 1, 0));
}

static struct node *with_number(struct maker *m, enum op op, struct node *x, unsigned number) {
  return NODE_ADD(&m->b, op, 1, x, constant_node(m->b.fn, 1, number));
}

static struct node *random_bit_test(struct maker *m) {
  struct node *word = node_add(&m->b, OP_PARAMETER, 1, 0, NULL);
  unsigned bit = 1u << below(m, WORD_BITS), form = below(m, 5);
  if (form < 2)
    return with_number(m, form ? OP_EQ : OP_NE, with_number(m, OP_AND, word, bit), 0);
  if (form == 2)
    return with_number(m, below(m, 2) ? OP_LT : OP_GE, word, 0);
  struct node *low = with_number(m, OP_AND, word, 2 * bit - 1);
  enum op op = below(m, 2) ? OP_ULT : OP_UGE;
  return form == 3 ? with_number(m, op, low, bit)
                   : NODE_ADD(&m->b, op, 1, constant_node(m->b.fn, 1, bit - 1), low);
}

/* Whether two bits differ, or two fields. */
static struct node *random_difference(struct maker *m) {
  bool of_bits = below(m, 2);
  struct node *sides[2];
  for (unsigned i = 0; i < 2; i++) {
    sides[i] = of_bits ? random_bit_test(m) : random_leaf(m, 1);
    if (!of_bits && below(m, 3))
      sides[i] = with_number(m, OP_SHR, sides[i], below(m, WORD_BITS));
  }
  struct node *both = node_add(&m->b, OP_XOR, 1, 2, sides);
  return of_bits ? both : with_number(m, OP_EQ, with_number(m, OP_AND, both, 1 + below(m, 15)), 0);
}

/* It is folded only if both operands are numbers. */
static struct node *random_division(struct maker *m, enum op op, unsigned words) {
  if (op != OP_DIVREM)
    return NODE_ADD(&m->b, op, words, random_constant(m, words),
                    constant_node(m->b.fn, words, below(m, 2) ? 7 : -7));
  unsigned divisor = 1 + below(m, 1 << MAX_SHIFT);
  return NODE_ADD(&m->b, op, 2, constant_node(m->b.fn, 2, below(m, divisor << WORD_BITS)),
                  constant_node(m->b.fn, 1, divisor));
}

static struct node *random_operation(struct maker *m, unsigned words, unsigned depth) {
  static const enum op common[] = {OP_ADD,  OP_SUB,  OP_AND, OP_SHL, OP_SHR, OP_SEXT,
                                   OP_ZEXT, OP_PAIR, OP_LO,  OP_HI,  OP_EQ};
  enum op op =
      below(m, 2) ? common[below(m, G_N_ELEMENTS(common))] : OP_ADD + below(m, OP_UGE - OP_ADD + 1);
  unsigned own = op_infos[op].words;
  if (op == OP_XOR && words == 1 && !below(m, 2))
    return random_difference(m);
  if (op_infos[op].traits & IS_BARRIER || op == OP_HELPER || op == OP_SYMMETRIC_HELPER ||
      (own && own != LIKE_ARGUMENT && own != words))
    return random_operation(m, words, depth);
  if (op == OP_DIVREM || is_division(&(struct node){.op = op}))
    return random_division(m, op, words);
  if (op == OP_SELECT && words == 1 && !below(m, 3)) {
    struct node *condition = random_truth(m), *x = random_truth(m);
    return NODE_ADD(&m->b, op, words, condition, x, random_truth(m));
  }
  if (op == OP_PAIR && !below(m, 2))
    return NODE_ADD(&m->b, op, words, constant_node(m->b.fn, 1, 0), random_value(m, 1, depth));
  if (op == OP_SELECT) {
    struct node *condition = random_value(m, 1, depth), *x = random_value(m, words, depth);
    return NODE_ADD(&m->b, op, words, condition, x, random_value(m, words, depth));
  }
  unsigned from = op_infos[op].traits & COMPARES          ? 1 + below(m, 2)
                  : own == LIKE_ARGUMENT || op == OP_SHLT ? words
                                                          : 3 - words;
  struct node *arguments[2] = {random_value(m, from, depth)};
  bool is_unary =
      op == OP_NEG || op == OP_ABS || op == OP_SEXT || op == OP_ZEXT || op == OP_LO || op == OP_HI;
  bool shifts = op == OP_SHL || op == OP_SHR || op == OP_SAR || op == OP_SHLT;
  if (!is_unary)
    arguments[1] = shifts        ? random_count(m, from, depth)
                   : below(m, 3) ? random_value(m, from, depth)
                                 : random_constant(m, from);
  struct node *node = node_add(&m->b, op, words, 2 - is_unary, arguments);
  if ((op == OP_ADD || op == OP_SUB || op == OP_SHL) && !below(m, 3)) {
    node->promised_wrap = 1 + below(m, NO_SIGNED_WRAP | NO_UNSIGNED_WRAP);
    node->facts = facts_of(node);
  }
  return node;
}

static struct node *random_value(struct maker *m, unsigned words, unsigned depth) {
  struct node *node = m->count && !below(m, 4) ? m->made[below(m, m->count)] : NULL;
  if (!node || node->words != words)
    node = depth && below(m, 4) ? random_operation(m, words, depth - 1) : random_leaf(m, words);
  if (m->count < MAX_MADE)
    m->made[m->count++] = node;
  return node;
}

/* Meanings */

static struct bits quotient_of(struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, 1);
  bool is_signed = node->op == OP_DIV || node->op == OP_REM;
  int64_t a = is_signed ? signed_value(x) : (int64_t)x->value,
          b = is_signed ? signed_value(y) : (int64_t)y->value;
  return bits_number(node->op == OP_DIV || node->op == OP_UDIV ? a / b : a % b);
}

/* `values` holds those of the nodes seen so far. The source's promises count in the original. An
 * undefined value is 0 unless a select drops it. */
static struct bits meaning_of(struct node *node, GHashTable *values, bool is_original) {
  struct bits *known = g_hash_table_lookup(values, node), arguments[3] = {0}, value;
  if (known)
    return *known;
  for (unsigned i = 0; i < node->argument_count; i++)
    arguments[i] = meaning_of(arg(node, i), values, is_original);
  for (unsigned i = 1; node->op == OP_SELECT && i < 3; i++)
    arguments[i] = arg(node, i)->op == OP_UNDEFINED ? arguments[3 - i] : arguments[i];
  if (node->op == OP_CONST || node->op == OP_UNDEFINED)
    value = bits_number(node->value);
  else if (is_address(node) && node->origin != node)
    value = APPLY(ADD, meaning_of(node->origin, values, is_original), bits_number(node->value));
  else if (!node->argument_count)
    value = any_bits(bits_of(node));
  else if (is_division(node))
    value = quotient_of(node);
  else
    g_assert_true(operation_meaning(solver, node->op, arg(node, 0)->words, arguments, &value));
  if (is_original && node->promised_wrap)
    assume_exact(node->op, node->words, arguments[0], arguments[1], node->promised_wrap);
  g_hash_table_insert(values, node, g_memdup2(&value, sizeof value));
  return value;
}

static void print_node(struct node *node) {
  fprintf(stderr, "%s:%u#%u", op_infos[node->op].name, bits_of(node), node->id);
  if (!node->argument_count)
    fprintf(stderr, "%+d", signed_value(node));
  for (unsigned i = 0; i < node->argument_count; i++) {
    fputs(i ? ", " : "(", stderr);
    print_node(arg(node, i));
  }
  fputs(node->argument_count ? ")" : "", stderr);
}

/* Whether an undefined value lies where folding would already have removed it. */
static bool has_inner_undefined(struct node *node, bool is_top) {
  for (unsigned i = 0; i < node->argument_count; i++) {
    if (arg(node, i)->op == OP_UNDEFINED
            ? !is_top || (node->op == OP_SELECT && (!i || arg(node, 0)->op == OP_CONST))
            : has_inner_undefined(arg(node, i), false))
      return true;
  }
  return false;
}

/* Folds the expression that `seed` gives. */
static enum verdict fold_example(struct maker maker, unsigned seed, bool proves) {
  static struct codegen_options options;
  struct function *fn = example_function(&options);
  variable_new(fn, 1);
  maker.b = (struct builder){.fn = fn, .block = entry_block(fn)};
  maker.seed = seed * 0x9E3779B97F4A7C15;
  struct node *node = seed ? random_operation(&maker, 1 + seed % 2, 1 + seed / 2 % MAX_DEPTH)
                           : NODE_ADD(&maker.b, OP_COPY, 1, constant_node(fn, 1, 1));
  NODE_ADD(&maker.b, OP_RETURN, 0, node);
  fn->uses_are_counted = true;
  g_autoptr(GHashTable) values = proves ? g_hash_table_new_full(NULL, NULL, NULL, g_free) : NULL;
  if (proves)
    claim_start();
  struct bits before = proves ? meaning_of(node, values, true) : bits_number(0);
  struct builder b = builder_at(fn, node);
  blocks.length = 0;
  struct node *folded = has_inner_undefined(node, true) ? NULL : fold(&b, node);
  enum verdict verdict = PROVED;
  if (proves) {
    g_hash_table_remove(values, node);
    verdict = claim_prove(
        are_equal(before, meaning_of(folded ? folded : node, values, false), node->words));
  }
  if (verdict == REFUTED) {
    print_node(node);
    fputs(" is not ", stderr);
    print_node(folded ? folded : node);
    fputs("\n", stderr);
  }
  arena_free(fn->arena);
  return verdict;
}

static bool is_new_way(void) {
  for (unsigned i = 0; i < MIN(blocks.length, BLOCK_SLOTS); i++) {
    if (blocks.proofs[blocks.path[i]] < PROOFS_FOR_EACH_BLOCK &&
        blocks.tries[blocks.path[i]] < TRIES_FOR_EACH_BLOCK)
      return true;
  }
  return false;
}

static void count_way(bool is_proved) {
  for (unsigned i = 0; i < MIN(blocks.length, BLOCK_SLOTS); i++) {
    uint8_t *count = &(is_proved ? blocks.proofs : blocks.tries)[blocks.path[i]];
    *count += *count < UINT8_MAX;
  }
}

int main(void) {
  g_autoptr(GArray) words = border_constants(1);
  g_autoptr(GArray) longs = border_constants(2);
  struct maker maker = {.constants = {words, longs}};
  g_autoptr(GArray) proved = g_array_new(FALSE, FALSE, sizeof(unsigned));
  unsigned counts[TOO_HARD + 1] = {0};
  for (unsigned seed = 0; seed < EXPRESSIONS; seed++) {
    fold_example(maker, seed, false);
    if (!is_new_way())
      continue;
    enum verdict verdict = fold_example(maker, seed, true);
    counts[verdict]++;
    count_way(verdict == PROVED);
    if (verdict == PROVED)
      g_array_append_val(proved, seed);
  }
  __gcov_reset();
  for (unsigned i = 0; i < proved->len; i++)
    fold_example(maker, g_array_index(proved, unsigned, i), false);
  printf("%u proved, %u refuted, %u too hard\n", counts[PROVED], counts[REFUTED], counts[TOO_HARD]);
  return counts[REFUTED] > 0;
}
