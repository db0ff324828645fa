/* Ranges and known zero bits of values. They decide whether a word in ACC needs extending, whether
 * a subtraction can serve as a comparison, and which multiplier form will do. */
#include "node.h"

struct range {
  int64_t min, max;
};

static struct range full_range(unsigned bits) {
  return (struct range){-(INT64_C(1) << (bits - 1)), (INT64_C(1) << (bits - 1)) - 1};
}

static struct range signed_range(const struct node *node) {
  return (struct range){node->facts.min, node->facts.max};
}

uint32_t unsigned_max(const struct node *node) {
  return is_nonnegative(node) ? (uint32_t)node->facts.max : ~node->facts.zeros & mask_of(node);
}

static struct range unsigned_range(const struct node *node) {
  if (node->facts.max < 0)
    return (struct range){node->facts.min & mask_of(node), node->facts.max & mask_of(node)};
  return (struct range){MAX(node->facts.min, 0), unsigned_max(node)};
}

static bool is_within(struct range inner, struct range outer) {
  return inner.min >= outer.min && inner.max <= outer.max;
}

bool fits_signed(const struct node *node, unsigned bits) {
  return is_within(signed_range(node), full_range(bits));
}

bool fits_unsigned(const struct node *node, unsigned bits) {
  return unsigned_max(node) <= mask_of_bits(bits);
}

bool difference_fits(const struct node *comparison) {
  struct facts x = resolve(comparison->arguments[0])->facts,
               y = resolve(comparison->arguments[1])->facts;
  return (int64_t)x.min - y.max > INT32_MIN && (int64_t)x.max - y.min <= INT32_MAX;
}

static uint32_t ones_through(uint64_t value) {
  return value ? mask_of_bits(64 - __builtin_clzll(value)) : 0;
}

/* Makes range and zeros agree. A range that the width cannot hold has wrapped. */
static struct facts make_facts(const struct node *node, struct range range, uint32_t zeros) {
  struct range full = full_range(bits_of(node));
  if (!is_within(range, full))
    range = full;
  zeros &= mask_of(node);
  uint32_t most = ~zeros & mask_of(node);
  if (most <= full.max)
    range = (struct range){CLAMP(range.min, 0, (int64_t)most), CLAMP(range.max, 0, (int64_t)most)};
  if (range.min >= 0)
    zeros |= ~ones_through(range.max) & mask_of(node);
  return (struct facts){(int32_t)range.min, (int32_t)range.max, zeros, 0};
}

static struct facts unknown(const struct node *node) {
  return make_facts(node, full_range(bits_of(node)), 0);
}

static unsigned low_zero_count(const struct node *node) {
  return ~node->facts.zeros ? __builtin_ctz(~node->facts.zeros) : LONG_BITS;
}

static struct range product(struct range a, struct range b) {
  double corners[] = {(double)a.min * (double)b.min, (double)a.min * (double)b.max,
                      (double)a.max * (double)b.min, (double)a.max * (double)b.max};
  double limit = 1e15; /* beyond any width, and below where a double rounds */
  struct range result = {INT64_MAX, INT64_MIN};
  for (unsigned i = 0; i < G_N_ELEMENTS(corners); i++) {
    int64_t corner = (int64_t)CLAMP(corners[i], -limit, limit);
    result = (struct range){MIN(result.min, corner), MAX(result.max, corner)};
  }
  return result;
}

static struct range apply(enum op op, struct range a, struct range b) {
  switch (op) {
  case OP_ADD:
    return (struct range){a.min + b.min, a.max + b.max};
  case OP_SUB:
    return (struct range){a.min - b.max, a.max - b.min};
  case OP_NEG:
    return (struct range){-a.max, -a.min};
  case OP_SHL:
    return product(a, (struct range){INT64_C(1) << CLAMP(b.min, 0, LONG_BITS),
                                     INT64_C(1) << CLAMP(b.max, 0, LONG_BITS)});
  default:
    return product(a, b);
  }
}

static struct range count_range(struct node *shift) {
  struct range count = unsigned_range(arg(shift, 1));
  return count.max < bits_of(shift) ? count : (struct range){0, bits_of(shift)};
}

/* ADD, SUB, NEG, MUL and SHL: the exact result, if it fits. */
static struct facts arithmetic(struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, node->argument_count - 1);
  struct range full = full_range(bits_of(node));
  bool shifts = node->op == OP_SHL;
  struct range exact =
      apply(node->op, signed_range(x), shifts ? count_range(node) : signed_range(y));
  struct range exact_unsigned =
      apply(node->op, unsigned_range(x), shifts ? count_range(node) : unsigned_range(y));
  unsigned wrap = node->promised_wrap | (is_within(exact, full) ? NO_SIGNED_WRAP : 0);
  bool never_carries = node->op == OP_ADD && (x->facts.zeros | y->facts.zeros) == mask_of(node);
  if (never_carries || is_within(exact_unsigned, (struct range){0, mask_of(node)}))
    wrap |= NO_UNSIGNED_WRAP;
  if (wrap & NO_SIGNED_WRAP)
    exact =
        (struct range){CLAMP(exact.min, full.min, full.max), CLAMP(exact.max, full.min, full.max)};

  uint32_t zeros = mask_of_bits(MIN(low_zero_count(x), low_zero_count(y)));
  if (node->op == OP_MUL)
    zeros = mask_of_bits(low_zero_count(x) + low_zero_count(y));
  if (node->op == OP_SHL)
    zeros = y->op == OP_CONST && y->value < LONG_BITS ? ~(~x->facts.zeros << y->value)
                                                      : mask_of_bits(low_zero_count(x));
  struct facts facts = make_facts(node, exact, zeros);
  facts.wrap = wrap;
  return facts;
}

static struct range hull(struct range a, struct range b) {
  return (struct range){MIN(a.min, b.min), MAX(a.max, b.max)};
}

static struct facts logic(struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, 1);
  struct range both = hull(signed_range(x), signed_range(y));
  int64_t reach = ones_through(MAX(both.max, ~both.min));
  uint32_t zeros =
      node->op == OP_AND ? x->facts.zeros | y->facts.zeros : x->facts.zeros & y->facts.zeros;
  return make_facts(node, (struct range){~reach, reach}, zeros);
}

static struct facts shift_right(struct node *node, struct node *x, struct range count,
                                bool is_signed) {
  struct range range = is_signed ? signed_range(x) : unsigned_range(x);
  unsigned least = MIN(count.min, LONG_BITS - 1), most = MIN(count.max, LONG_BITS - 1);
  range = (struct range){MIN(range.min >> least, range.min >> most),
                         MAX(range.max >> least, range.max >> most)};
  return make_facts(node, range, least == most ? x->facts.zeros >> least : 0);
}

static struct facts either(struct node *node, struct node *x, struct node *y) {
  return make_facts(node, hull(signed_range(x), signed_range(y)), x->facts.zeros & y->facts.zeros);
}

static struct facts binary(struct node *node, struct node *x, struct node *y) {
  struct range a = signed_range(x), b = signed_range(y);
  switch (node->op) {
  case OP_SHR:
  case OP_SAR:
    return shift_right(node, x, unsigned_range(y), node->op == OP_SAR);
  case OP_MULS:
    return make_facts(node, (struct range){x == y ? 0 : product(a, b).min, product(a, b).max}, 0);
  case OP_MULU:
    return make_facts(node, product(unsigned_range(x), unsigned_range(y)), 0);
  case OP_SHLT:
    return make_facts(node, product(a, (struct range){1, 1 << (WORD_BITS - 1)}), 0);
  case OP_PAIR:
    return make_facts(node,
                      (struct range){b.min * (WORD_MASK + 1), b.max * (WORD_MASK + 1) + WORD_MASK},
                      x->facts.zeros | y->facts.zeros << WORD_BITS);
  case OP_MIN:
    return make_facts(node, (struct range){MIN(a.min, b.min), MIN(a.max, b.max)}, 0);
  case OP_MAX:
    return make_facts(node, (struct range){MAX(a.min, b.min), MAX(a.max, b.max)}, 0);
  case OP_UDIV:
    return b.min > 0 ? make_facts(node, (struct range){0, unsigned_max(x) / b.min}, 0)
                     : unknown(node);
  case OP_DIV:
    return b.min > 0
               ? make_facts(node, (struct range){MIN(a.min / b.min, 0), MAX(a.max / b.min, 0)}, 0)
               : unknown(node);
  case OP_UREM:
    return b.min > 0 ? make_facts(node, (struct range){0, b.max - 1}, 0) : unknown(node);
  case OP_REM:
    return b.min > 0 ? make_facts(node, (struct range){1 - b.max, b.max - 1}, 0) : unknown(node);
  default:
    return unknown(node);
  }
}

static struct facts unary(struct node *node, struct node *x) {
  struct range a = signed_range(x);
  switch (node->op) {
  case OP_COPY:
  case OP_LO:
  case OP_SEXT:
    return make_facts(node, a, x->facts.zeros);
  case OP_ZEXT:
    return make_facts(node, unsigned_range(x),
                      x->facts.zeros | ~(node->promised_wrap ? INT16_MAX : WORD_MASK));
  case OP_HI:
    return shift_right(node, x, (struct range){WORD_BITS, WORD_BITS}, true);
  case OP_ABS:
    return make_facts(node, (struct range){0, MAX(-a.min, a.max)}, 0);
  default:
    return unknown(node);
  }
}

struct facts facts_of(struct node *node) {
  if (!node->words)
    return (struct facts){0};
  if (node->bounds)
    return make_facts(node, (struct range){node->bounds->min, node->bounds->max},
                      node->bounds->zeros);
  if (has_trait(node, COMPARES))
    return make_facts(node, (struct range){0, 1}, 0);
  switch (node->op) {
  case OP_CONST:
    return make_facts(node, (struct range){signed_value(node), signed_value(node)}, ~node->value);
  case OP_ADD:
  case OP_SUB:
  case OP_NEG:
  case OP_MUL:
  case OP_SHL:
    return arithmetic(node);
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return logic(node);
  case OP_SELECT:
    return either(node, arg(node, 1), arg(node, 2));
  case OP_HELPER:
    return node->value ? make_facts(node, full_range(node->value), 0) : unknown(node);
  default:
    return node->argument_count == 1   ? unary(node, arg(node, 0))
           : node->argument_count == 2 ? binary(node, arg(node, 0), arg(node, 1))
                                       : unknown(node);
  }
}

/* A bound that keeps moving jumps to the next that is of any use. */
static struct facts widen(struct node *phi, struct facts old, struct facts new) {
  static const int32_t floors[] = {0, INT16_MIN, INT32_MIN};
  static const int32_t ceilings[] = {1, INT16_MAX / 2, INT16_MAX, UINT16_MAX, INT32_MAX};
  struct range range = {old.min, old.max}, full = full_range(bits_of(phi));
  for (unsigned i = 0; new.min < range.min; i++)
    range.min = MAX(floors[i], full.min);
  for (unsigned i = 0; new.max > range.max; i++)
    range.max = MIN(ceilings[i], full.max);
  bool same_zeros = (old.zeros & new.zeros) == old.zeros;
  return make_facts(phi, range, same_zeros ? old.zeros : 0);
}

/* Joins what is known so far of the arguments. An undefined one may be any stale word. */
static struct facts join(struct node *phi, const bool *visited) {
  struct range range = {INT64_MAX, INT64_MIN};
  uint32_t zeros = UINT32_MAX;
  for (unsigned i = 0; i < phi->argument_count; i++) {
    struct node *argument = arg(phi, i);
    if (argument->block && !visited[argument->id])
      continue;
    range = hull(range, signed_range(argument));
    zeros &= argument->facts.zeros;
  }
  return make_facts(phi, range, zeros);
}

/* Starts from what holds on entry to each loop, and weakens it until it holds on every turn. */
void facts_analyze(struct function *fn) {
  g_autofree bool *visited = g_new0(bool, fn->node_count);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (struct block, block, fn->blocks) {
      FOR_LIST (struct node, node, block->first_node) {
        struct facts old = node->facts;
        if (node->op != OP_PHI || node->bounds) {
          node->facts = facts_of(node);
        } else if (!visited[node->id]) {
          node->facts = join(node, visited);
          changed = true;
        } else {
          node->facts = widen(node, old, join(node, visited));
          changed |= old.min != node->facts.min || old.max != node->facts.max ||
                     old.zeros != node->facts.zeros;
        }
        visited[node->id] = true;
      }
    }
  }
}
