/* Arithmetic that the chip lacks, in terms of what it has: a 16 by 16 multiplier, a left shift by
 * T, and logic on one word. */
#include "passes.h"

static struct node *multiply_words(struct builder *b, struct node *x, struct node *y) {
  struct node *product = build2(b, OP_MUL, x, y);
  return product->op == OP_MUL ? build_low(b, build2(b, OP_MULS, x, y)) : product;
}

/* x times a word. If that is signed, x is split so that its low half is signed too. */
static struct node *multiply_by_word(struct builder *b, struct node *x, struct node *word,
                                     bool is_signed) {
  struct node *upper = build_high(b, is_signed ? build_k(b, OP_ADD, x, 1 << MAX_SHIFT) : x);
  return build2(b, OP_ADD, build_raised(b, multiply_words(b, upper, word)),
                build2(b, is_signed ? OP_MULS : OP_MULU, build_low(b, x), word));
}

static struct node *multiply_longs(struct builder *b, struct node *x, struct node *y) {
  if (fits_unsigned(x, WORD_BITS) || fits_unsigned(y, WORD_BITS))
    return fits_unsigned(y, WORD_BITS) ? multiply_by_word(b, x, build_low(b, y), false)
                                       : multiply_by_word(b, y, build_low(b, x), false);
  if (fits_signed(x, WORD_BITS) || fits_signed(y, WORD_BITS))
    return fits_signed(y, WORD_BITS) ? multiply_by_word(b, x, build_low(b, y), true)
                                     : multiply_by_word(b, y, build_low(b, x), true);
  if (b->fn->prefers_size)
    return build_helper(b, "L$$MUL", x, y);
  struct node *cross = build2(b, OP_ADD, multiply_words(b, build_high(b, x), build_low(b, y)),
                              multiply_words(b, build_low(b, x), build_high(b, y)));
  return build2(b, OP_ADD, build_raised(b, cross),
                build2(b, OP_MULU, build_low(b, x), build_low(b, y)));
}

static struct node *shift_by_variable(struct builder *b, enum op op, struct node *x,
                                      struct node *count) {
  if (x->words == 2) {
    bool is_word = is_extension(x) || (x->op == OP_CONST && fits_unsigned(x, WORD_BITS));
    if (op == OP_SHL && is_word && unsigned_max(count) <= MAX_SHIFT)
      return build2(b, OP_SHLT, x, count);
    if (max_repeat(b->fn) >= LONG_BITS) /* a count that the program never uses may be wild */
      return unsigned_max(count) < LONG_BITS
                 ? NULL
                 : build2(b, op, x, build_k(b, OP_AND, count, LONG_BITS - 1));
    return build_helper(b,
                        op == OP_SHL   ? "L$$SHL"
                        : op == OP_SHR ? "L$$SHRU"
                                       : "L$$SHRS",
                        x, count);
  }
  bool is_masked = count->op == OP_AND && is_number(arg(count, 1), MAX_SHIFT);
  count = is_masked ? arg(count, 0) : count; /* the chip takes four bits of T */
  if (op == OP_SHL)
    return is_masked ? build2(b, op, x, count) : NULL;
  /* x >> n is the high half of x << (15 - n) << 1. */
  struct node *wide = build1(b, op == OP_SAR ? OP_SEXT : OP_ZEXT, x);
  return build_high(
      b, build_k(b, OP_SHL, build2(b, OP_SHLT, wide, build_k(b, OP_XOR, count, WORD_MASK)), 1));
}

/* The chip's logic takes one word from memory, or a constant. */
static struct node *split_logic(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (x->words == 1 || y->op == OP_CONST || x->op == OP_ZEXT || y->op == OP_ZEXT)
    return NULL;
  return build2(b, OP_PAIR, build2(b, op, build_low(b, x), build_low(b, y)),
                build2(b, op, build_high(b, x), build_high(b, y)));
}

/* A scaled long that is clamped to a word is tested before it is scaled, since only the store can
 * shift right for free. The copies keep what the arms need from being computed there. */
static struct node *clamp_scaled(struct builder *b, struct node *x, int32_t least, int32_t most) {
  struct node *whole = arg(x, 0);
  unsigned count = arg(x, 1)->value;
  struct node *word = build_high(b, build_k(b, OP_SHL, whole, WORD_BITS - count));
  struct node *value = NODE_ADD(b, OP_COPY, 1, word),
              *sign = NODE_ADD(b, OP_COPY, 1, build_high(b, whole));
  struct node *fits = build_k(b, OP_ULT, build_k(b, OP_SUB, whole, (uint32_t)least << count),
                              (uint32_t)(most - least + 1) << count);
  struct node *limit = build_select(b, build_k(b, OP_LT, sign, 0), constant_node(b->fn, 1, least),
                                    constant_node(b->fn, 1, most));
  return build1(b, OP_SEXT, build_usually(b, fits, value, limit));
}

/* A value is usually within its limits, and one test can tell. */
static struct node *clamp(struct builder *b, struct node *x, struct node *least,
                          struct node *most) {
  int32_t min = signed_value(least), max = signed_value(most);
  bool is_word = x->words == 2 && min >= INT16_MIN && max <= INT16_MAX;
  if (is_word && shifts_by_number(x, OP_SAR) && x->uses == 1 && min <= 0 && max >= 0 &&
      arg(x, 1)->value <= MAX_SHIFT)
    return clamp_scaled(b, x, min, max);
  struct node *fits =
      is_word && min == INT16_MIN && max == INT16_MAX
          ? build2(b, OP_EQ, x, build1(b, OP_SEXT, build_low(b, x)))
          : build_k(b, OP_ULT, build2(b, OP_SUB, x, least), most->value - least->value + 1);
  struct node *limit =
      build_select(b, build_k(b, OP_LT, x, CLAMP(0, min, max)),
                   is_word ? build_low(b, least) : least, is_word ? build_low(b, most) : most);
  return is_word ? build1(b, OP_SEXT, build_usually(b, fits, build_low(b, x), limit))
                 : build_usually(b, fits, x, limit);
}

static struct node *extreme(struct builder *b, enum op op, struct node *x, struct node *y) {
  struct node *other = x->op == (op == OP_MIN ? OP_MAX : OP_MIN) && x->uses == 1 ? arg(x, 1) : NULL;
  if (other && other->op == OP_CONST && y->op == OP_CONST) {
    struct node *least = op == OP_MIN ? other : y, *most = op == OP_MIN ? y : other;
    int64_t span = (int64_t)signed_value(most) - signed_value(least);
    if (span > 0 && span < INT32_MAX && span < mask_of(x))
      return clamp(b, arg(x, 0), least, most);
  }
  return build_select(b, op == OP_MIN ? build2(b, OP_LT, y, x) : build2(b, OP_LT, x, y), y, x);
}

static struct node *lower(struct builder *b, struct node *node) {
  if (node->argument_count != 2)
    return NULL;
  struct node *x = arg(node, 0), *y = arg(node, 1);
  switch (node->op) {
  case OP_MUL:
    return x->words == 1 ? build_low(b, build2(b, OP_MULS, x, y)) : multiply_longs(b, x, y);
  case OP_DIV:
  case OP_UDIV:
  case OP_REM:
  case OP_UREM:
    return lower_division(b, node);
  case OP_SHL:
  case OP_SHR:
  case OP_SAR:
    return y->op == OP_CONST ? NULL : shift_by_variable(b, node->op, x, y);
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return split_logic(b, node->op, x, y);
  case OP_MIN:
  case OP_MAX:
    return extreme(b, node->op, x, y);
  default:
    return NULL;
  }
}

void lower_arithmetic(struct function *fn) {
  /* Folding the halves of a long may bring forth another operation to lower. */
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_REVERSE (struct block, block, fn->blocks) {
      FOR_LIST_REVERSE (struct node, node, block->last_node) {
        struct builder b = builder_at(fn, node);
        struct node *replacement = node->uses ? lower(&b, node) : NULL;
        if (replacement)
          node_replace(node, replacement);
        changed |= replacement != NULL;
      }
    }
    if (changed) {
      simplify(fn);
      narrow(fn);
    }
  }
}
