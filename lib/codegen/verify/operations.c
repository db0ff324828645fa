/* The algebra of semantics.h on terms. Most of what instructions compute is never looked at, such
 * as the carry of each sum, so an operation is worked out only when its result is asked for. */
#include "terms.h"

static const struct bits NONE = {0};

struct deferred {
  enum sum_kind kind;
  enum bits_op op;
  struct bits operands[3], result;
  const struct scope *scope; /* of the result */
};

struct bits terms_defer(struct algebra *algebra, enum bits_op op, const struct bits *operands) {
  struct terms *terms = (struct terms *)algebra;
  if ((op == BITS_ADD || op == BITS_SUB) && !operands[1].node)
    return term_plus(operands[0], (op == BITS_ADD ? 1 : -1) * (int64_t)(int32_t)operands[1].number);
  struct deferred *deferred = ARENA_NEW(terms->arena, struct deferred);
  *deferred =
      (struct deferred){SUM_DEFERRED, op, {operands[0], operands[1], operands[2]}, NONE, NULL};
  return (struct bits){deferred, 0};
}

static struct bits unsigned_word(struct terms *terms, struct bits term) {
  return term_view(terms, term, WORD_BITS, false);
}

static struct bits shift_right(struct terms *terms, struct bits exact, unsigned count) {
  return count < WORD_BITS ? term_quotient(terms, exact, count)
                           : term_quotient(terms, term_high(terms, exact), count - WORD_BITS);
}

/* Logic */

static int64_t ones_through(int64_t value) {
  return value ? two_to(64 - __builtin_clzll(value)) - 1 : 0;
}

static struct bits logic_atom(struct terms *terms, enum bits_op op, struct bits x, struct bits y) {
  int64_t a = term_range(x).max, b = term_range(y).max;
  x = term_reduce(terms, x, WORD_BITS);
  y = term_reduce(terms, y, WORD_BITS);
  bool swaps = y.node && (x.node == y.node ? x.number > y.number : sum_of(x)->id > sum_of(y)->id);
  struct bits atom = term_atom(terms, ATOM_LOGIC, op, swaps ? y : x, swaps ? x : y,
                               (struct interval){0, y.node ? WORD_MASK : y.number});
  return term_narrow(terms, atom,
                     (struct interval){0, op == BITS_AND ? MIN(a, b) : ones_through(MAX(a, b))});
}

/* `x` is an unsigned word. A run of ones is a difference of two quotients. */
static struct bits mask_word(struct terms *terms, struct bits x, unsigned mask) {
  if (!mask || !x.node)
    return bits_number(x.number & mask);
  struct interval range = {0, MIN(mask, term_range(x).max)};
  unsigned first = __builtin_ctz(mask), end = first + __builtin_ctz(~(mask >> first));
  if (!(mask >> end)) {
    struct bits field = term_combine(terms, two_to(first), term_quotient(terms, x, first),
                                     -two_to(end), term_quotient(terms, x, end));
    return term_narrow(terms, field, range);
  }
  if (mask >> MAX_SHIFT)
    return term_narrow(terms, term_combine(terms, 1, x, -1, mask_word(terms, x, ~mask & WORD_MASK)),
                       range);
  if (sum_of(term_reduce(terms, x, WORD_BITS))->parts[0].factor != -1)
    return logic_atom(terms, BITS_AND, x, bits_number(mask));
  struct bits complement = term_combine(terms, 1, bits_number(WORD_MASK), -1, x);
  return term_combine(terms, 1, bits_number(mask), -1,
                      logic_atom(terms, BITS_AND, complement, bits_number(mask)));
}

static unsigned low_zeros(struct bits word) {
  return MIN(term_alignment(word), (unsigned)__builtin_ctzll(word.number | two_to(WORD_BITS)));
}

static bool lies_below(struct bits low, struct bits high) {
  return term_range(low).max < two_to(low_zeros(high));
}

/* Whether `high` is `whole` without some low bits, as when a long is shifted by halves. */
static bool is_top_of(struct terms *terms, struct bits high, struct bits whole) {
  unsigned zeros = low_zeros(high);
  if (!zeros || zeros >= WORD_BITS)
    return false;
  struct bits rest =
      term_combine(terms, 1, high, -two_to(zeros), term_quotient(terms, whole, zeros));
  return terms_identical(term_reduce(terms, rest, WORD_BITS), NONE);
}

static struct bits logic_on_words(struct terms *terms, enum bits_op op, struct bits x,
                                  struct bits y) {
  if (!x.node && y.node)
    return logic_on_words(terms, op, y, x);
  if (!y.node && !(y.number & WORD_MASK) && op == BITS_AND)
    return NONE;
  x = unsigned_word(terms, x);
  y = unsigned_word(terms, y);
  struct bits both;
  if (!x.node || !y.node)
    both = x.node ? mask_word(terms, x, y.number) : mask_word(terms, y, x.number);
  else if (terms_identical(x, y) || is_top_of(terms, x, y))
    both = x;
  else if (is_top_of(terms, y, x))
    both = y;
  else if (lies_below(x, y) || lies_below(y, x))
    both = NONE;
  else
    return logic_atom(terms, op, x, y);
  if (op == BITS_AND)
    return both;
  int64_t most = ones_through(MAX(term_range(x).max, term_range(y).max));
  struct bits sum = term_combine(terms, 1, x, 1, y);
  return term_narrow(terms, term_combine(terms, 1, sum, op == BITS_OR ? -1 : -2, both),
                     (struct interval){0, most});
}

static struct bits logic(struct terms *terms, enum bits_op op, struct bits x, struct bits y) {
  struct bits low = logic_on_words(terms, op, x, y), y_high = term_high(terms, y);
  if (op == BITS_AND && terms_identical(y_high, NONE))
    return low;
  return term_combine(terms, 1, low, two_to(WORD_BITS),
                      logic_on_words(terms, op, term_high(terms, x), y_high));
}

/* The rest */

static struct bits choose(struct terms *terms, struct bits truth, struct bits x, struct bits y) {
  truth = unsigned_word(terms, truth);
  if (!truth.node)
    return truth.number ? x : y;
  struct interval a = term_range(x), b = term_range(y);
  struct bits change = term_combine(terms, 1, x, -1, y);
  return term_narrow(terms, term_combine(terms, 1, y, 1, term_exact_product(terms, truth, change)),
                     (struct interval){MIN(a.min, b.min), MAX(a.max, b.max)});
}

static struct bits absolute(struct terms *terms, struct bits exact) {
  struct interval range = term_range(exact);
  return term_narrow(
      terms, choose(terms, term_is_negative(terms, exact), term_scale(terms, -1, exact), exact),
      (struct interval){0, MAX(range.max, -range.min)});
}

static struct bits saturate(struct terms *terms, struct bits exact) {
  if (interval_within(term_range(exact), INT32_MIN, INT32_MAX))
    return exact;
  if (!exact.node)
    return bits_number(atom_evaluate(ATOM_CLAMPED, 0, exact.number, 0));
  return term_atom(terms, ATOM_CLAMPED, 0, exact, NONE, (struct interval){INT32_MIN, INT32_MAX});
}

static struct bits shift(struct terms *terms, enum bits_op op, struct bits x, struct bits count) {
  count = term_view(terms, count, LONG_BITS, false);
  if (op == BITS_SHL && !count.node)
    return term_product(terms, x, bits_number(bits_evaluate(op, 1, count.number)));
  if (op == BITS_SHL) {
    struct bits power =
        term_atom(terms, ATOM_POWER, 0, count, NONE, (struct interval){0, two_to(LONG_BITS - 1)});
    if (term_range(count).max < LONG_BITS)
      term_narrow(terms, power, (struct interval){1, two_to(term_range(count).max)});
    return term_product(terms, x, power);
  }
  x = term_view(terms, x, LONG_BITS, op == BITS_SAR);
  if (!count.node)
    return shift_right(terms, x, MIN(count.number, LONG_BITS));
  struct interval always = term_range_always(x), range = term_range(x);
  always = (struct interval){MIN(always.min, 0), MAX(always.max, 0)};
  return term_narrow(terms, term_atom(terms, ATOM_SHIFTED, 0, x, count, always),
                     (struct interval){MIN(range.min, 0), MAX(range.max, 0)});
}

/* x + sign * y, of the longs that they stand for. */
static struct bits exact_sum(struct terms *terms, struct bits x, int sign, struct bits y,
                             bool is_signed) {
  x = term_view(terms, x, LONG_BITS, is_signed);
  return term_combine(terms, 1, x, sign, term_view(terms, y, LONG_BITS, is_signed));
}

static struct bits operand(struct terms *terms, struct bits value) {
  value = term_force(terms, value);
  return value.node ? term_product(terms, value, bits_number(1))
                    : bits_number((int32_t)value.number);
}

/* The operands of `value`, if it is the deferred result of `op`. */
static const struct bits *operands_of(struct bits value, enum bits_op op) {
  const struct deferred *deferred = value.node;
  return deferred && deferred->kind == SUM_DEFERRED && deferred->op == op && !value.number
             ? deferred->operands
             : NULL;
}

/* The x and y of 1 - ULT(x, y) for a subtraction, or of ULT(x, y) for an addition. */
static const struct bits *carry_of(struct bits value, bool subtracts) {
  const struct bits *not = operands_of(value, BITS_SUB);
  if (subtracts)
    return not &&terms_identical(not [0], bits_number(1)) ? operands_of(not [1], BITS_ULT) : NULL;
  return operands_of(value, BITS_ULT);
}

/* A long is added or subtracted in two steps, whose carries add up to that of the whole. */
static bool chain_carries(struct terms *terms, enum bits_op op, const struct bits *operands,
                          struct bits *result) {
  bool subtracts = op == BITS_AND;
  const struct bits *second = carry_of(operands[0], subtracts),
                    *first = carry_of(operands[1], subtracts);
  if (!first || !second)
    return false;
  struct bits a = operand(terms, first[0]), x = operand(terms, first[1]),
              b = operand(terms, second[0]), y = operand(terms, second[1]);
  struct bits step = term_combine(terms, 1, term_combine(terms, 1, b, -1, a), subtracts ? 1 : -1,
                                  subtracts ? x : y);
  if (!terms_identical(term_reduce(terms, step, LONG_BITS), NONE))
    return false;
  /* The minuend, or the sum, is below the two together. */
  struct bits whole = term_view(terms, subtracts ? a : b, LONG_BITS, false);
  *result =
      term_is_negative(terms, term_combine(terms, 1, whole, -1, exact_sum(terms, x, 1, y, false)));
  *result = subtracts ? term_combine(terms, 1, bits_number(1), -1, *result) : *result;
  return true;
}

static struct bits work_out(struct terms *terms, enum bits_op op, const struct bits *operands) {
  struct bits carry;
  if ((op == BITS_AND || op == BITS_OR) && chain_carries(terms, op, operands, &carry))
    return carry;
  struct bits x = operand(terms, operands[0]), y = operand(terms, operands[1]);
  switch (op) {
  case BITS_ADD:
  case BITS_SUB:
    return term_combine(terms, 1, x, op == BITS_ADD ? 1 : -1, y);
  case BITS_MUL:
    return term_product(terms, x, y);
  case BITS_AND:
  case BITS_OR:
  case BITS_XOR:
    return logic(terms, op, x, y);
  case BITS_SHL:
  case BITS_SHR:
  case BITS_SAR:
    return shift(terms, op, x, y);
  case BITS_SEXT:
    return term_view(terms, x, WORD_BITS, true);
  case BITS_ABS:
    return absolute(terms, term_view(terms, x, LONG_BITS, true));
  case BITS_EQ:
    return term_is_zero(terms, term_combine(terms, 1, x, -1, y), LONG_BITS);
  case BITS_LT:
  case BITS_ULT:
    return term_is_negative(terms, exact_sum(terms, x, -1, y, op == BITS_LT));
  case BITS_ADDSAT:
  case BITS_SUBSAT:
    return saturate(terms, exact_sum(terms, x, op == BITS_ADDSAT ? 1 : -1, y, true));
  case BITS_DIVIDE_STEP:
    x = term_reduce(terms, x, LONG_BITS);
    y = term_reduce(terms, y, LONG_BITS);
    if (!x.node && !y.node)
      return bits_number(bits_evaluate(op, x.number, y.number));
    return term_atom(terms, ATOM_STEP, 0, x, y, (struct interval){0, UINT32_MAX});
  default:
    return choose(terms, x, y, operand(terms, operands[2]));
  }
}

struct bits term_force(struct terms *terms, struct bits value) {
  if (!value.node || *(enum sum_kind *)value.node != SUM_DEFERRED)
    return value;
  struct deferred *deferred = value.node;
  if (!deferred->scope || !deferred->scope->is_active) {
    deferred->result = work_out(terms, deferred->op, deferred->operands);
    deferred->scope = terms->scope;
  }
  return term_plus(deferred->result, value.number);
}

struct bits term_word(struct terms *terms, struct bits value) {
  return term_reduce(terms, term_force(terms, value), WORD_BITS);
}

struct bits term_opaque(struct terms *terms, int64_t function, struct bits x, struct bits y) {
  return term_atom(terms, ATOM_OPAQUE, function, x, y, (struct interval){0, WORD_MASK});
}
