/* The checker's own arithmetic: on random expressions, the normal form has the value that plain
 * numbers give and lies in its range, and the decision diagrams prove nothing that is false. */
#include "verify/terms.h"

enum { VARIABLES = 3, VALUES = 14, INPUTS = 12, EXPRESSIONS = 3000 };

struct value {
  struct bits term;
  uint32_t numbers[INPUTS];
};

static int64_t evaluate(struct bits term, const struct value *variables, unsigned input,
                        GHashTable *memo);

static int64_t evaluate_atom(struct sum *atom, const struct value *variables, unsigned input,
                             GHashTable *memo) {
  gpointer known;
  for (unsigned i = 0; i < VARIABLES; i++) {
    if (variables[i].term.node == atom)
      return variables[i].numbers[input];
  }
  if (g_hash_table_lookup_extended(memo, atom, NULL, &known))
    return (intptr_t)known;
  int64_t value = atom_evaluate(atom->kind, atom->detail, evaluate(atom->x, variables, input, memo),
                                evaluate(atom->y, variables, input, memo));
  g_hash_table_insert(memo, atom, GSIZE_TO_POINTER(value));
  return value;
}

static int64_t evaluate(struct bits term, const struct value *variables, unsigned input,
                        GHashTable *memo) {
  uint64_t sum = term.number;
  for (unsigned i = 0; term.node && i < sum_of(term)->count; i++) {
    struct part part = sum_of(term)->parts[i];
    sum += (uint64_t)part.factor * (uint64_t)evaluate_atom(part.atom, variables, input, memo);
  }
  struct interval range = term_range(term);
  if (interval_within(range, -two_to(60), two_to(60)))
    g_assert_true((int64_t)sum >= range.min && (int64_t)sum <= range.max);
  return (int64_t)sum;
}

static uint32_t random_number(GRand *random) {
  static const uint32_t borders[] = {0,       1,          2,         15,         16,
                                     31,      0xFF,       0x7FFF,    0x8000,     0xFFFF,
                                     0x10000, 0xFFFF0000, INT32_MAX, 0x80000000, UINT32_MAX};
  unsigned choice = g_rand_int_range(random, 0, G_N_ELEMENTS(borders) * 3 / 2);
  return choice < G_N_ELEMENTS(borders) ? borders[choice] : g_rand_int(random);
}

static struct value random_value(struct terms *terms, GRand *random, const struct value *values,
                                 unsigned count) {
  enum bits_op op = g_rand_int_range(random, 0, BITS_SELECT);
  struct value x = values[g_rand_int_range(random, 0, count)],
               y = values[g_rand_int_range(random, count / 2, count)], result;
  bool shifts = op >= BITS_SHL && op <= BITS_SAR;
  if (g_rand_int_range(random, 0, shifts ? 8 : 2)) {
    x = y;
    y.term =
        bits_number(shifts ? (uint32_t)g_rand_int_range(random, 0, 33) : random_number(random));
    for (unsigned i = 0; i < INPUTS; i++)
      y.numbers[i] = y.term.number;
  }
  result.term = bits_apply(&terms->algebra, op, x.term, y.term);
  for (unsigned i = 0; i < INPUTS; i++)
    result.numbers[i] = bits_evaluate(op, x.numbers[i], y.numbers[i]);
  return result;
}

static void check_value(struct terms *terms, const struct value *values,
                        const struct value *value) {
  struct bits term = term_force(terms, value->term);
  for (unsigned input = 0; input < INPUTS; input++) {
    g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
    g_assert_cmphex((uint32_t)evaluate(term, values, input, memo), ==, value->numbers[input]);
  }
}

static void normal_forms_keep_values(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (unsigned n = 0; n < EXPRESSIONS; n++) {
    struct arena *arena = arena_new();
    struct terms terms;
    struct value values[VALUES];
    terms_init(&terms, arena);
    for (unsigned i = 0; i < VARIABLES; i++) {
      values[i].term = term_variable(&terms, (struct interval){0, WORD_MASK});
      for (unsigned input = 0; input < INPUTS; input++)
        values[i].numbers[input] = random_number(random) & WORD_MASK;
    }
    for (unsigned i = VARIABLES; i < VALUES; i++) {
      values[i] = random_value(&terms, random, values, i);
      check_value(&terms, values, &values[i]);
    }
    const struct value *value = &values[VARIABLES + n % 4];
    struct bits rest = term_plus(term_force(&terms, value->term), -(int64_t)value->numbers[0]);
    bool is_constant = n % 8 < 4 && term_proves_zero(&terms, term_reduce(&terms, rest, WORD_BITS),
                                                     WORD_BITS, bits_number(1));
    for (unsigned input = 0; is_constant && input < INPUTS; input++)
      g_assert_cmphex(value->numbers[input] & WORD_MASK, ==, value->numbers[0] & WORD_MASK);
    arena_free(arena);
  }
}

static void diagrams_decide(void) {
  struct arena *arena = arena_new();
  struct terms terms;
  terms_init(&terms, arena);
  struct algebra *a = &terms.algebra;
  struct bits x = term_variable(&terms, (struct interval){0, WORD_MASK}),
              y = term_variable(&terms, (struct interval){0, WORD_MASK});
  struct bits sum =
      bits_apply(a, BITS_ADD, bits_apply(a, BITS_AND, x, y), bits_apply(a, BITS_OR, x, y));
  struct bits nothing =
      term_force(&terms, bits_apply(a, BITS_SUB, sum, bits_apply(a, BITS_ADD, x, y)));
  g_assert_true(term_proves_zero(&terms, nothing, LONG_BITS, bits_number(1)));
  /* It differs for one input, which no sample has. */
  struct bits rarely = term_force(&terms, bits_apply_k(a, BITS_EQ, x, 12345));
  g_assert_true(term_seems_zero(&terms, rarely, LONG_BITS, bits_number(1)));
  g_assert_false(term_proves_zero(&terms, rarely, LONG_BITS, bits_number(1)));
  g_assert_true(term_proves_zero(&terms, term_plus(x, -12345), WORD_BITS, rarely));
  arena_free(arena);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/normal-forms-keep-values", normal_forms_keep_values);
  g_test_add_func("/diagrams-decide", diagrams_decide);
  return g_test_run();
}
