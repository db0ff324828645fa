/* Folding where words and longs meet. The chip shifts left for free on the way into and out of ACC,
 * and reads either half of it, so a right shift becomes the high half of a left shift. */
#include "node.h"

/* A word, or a sum of words, that the input shifter can scale. */
static bool is_scalable(const struct function *fn, struct node *node) {
  if (node->op == OP_ADD || node->op == OP_SUB)
    return is_single_use(fn, node) && is_scalable(fn, arg(node, 0)) &&
           is_scalable(fn, arg(node, 1));
  return node->op == OP_CONST || is_extension(node) ||
         (shifts_by_number(node, OP_SHL) && is_extension(arg(node, 0)));
}

static struct node *fold_shift_left(struct builder *b, struct node *x, unsigned count) {
  if (x->words == 2 && count >= WORD_BITS)
    return build_raised(b, build_k(b, OP_SHL, build_low(b, x), count - WORD_BITS));
  if (x->op == OP_PAIR && is_number(arg(x, 0), 0))
    return build2(b, OP_PAIR, arg(x, 0), build_k(b, OP_SHL, arg(x, 1), count));
  if (x->op != OP_ADD && x->op != OP_SUB)
    return NULL;
  bool indexes = x->words == 1 && arg(x, 1)->op == OP_CONST && is_single_use(b->fn, x);
  if (indexes || (x->words == 2 && is_scalable(b->fn, x)))
    return build2(b, x->op, build_k(b, OP_SHL, arg(x, 0), count),
                  build_k(b, OP_SHL, arg(x, 1), count));
  return NULL;
}

static struct node *fold_shift_right(struct builder *b, enum op op, struct node *x,
                                     unsigned count) {
  enum op extension = op == OP_SAR ? OP_SEXT : OP_ZEXT;
  if (x->words == 2 && count >= WORD_BITS)
    return build1(b, extension, build_k(b, op, build_high(b, x), count - WORD_BITS));
  if (x->op == extension || x->op == OP_ZEXT)
    return build1(b, x->op, build_k(b, x->op == OP_SEXT ? OP_SAR : OP_SHR, arg(x, 0), count));
  unsigned exact = op == OP_SAR ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP;
  /* As when a byte address is halved. */
  if (x->op == OP_ADD && (x->facts.wrap & exact) && is_single_use(b->fn, x) &&
      arg(x, 1)->op == OP_CONST && shifts_by_number(arg(x, 0), OP_SHL) &&
      (arg(x, 0)->facts.wrap & exact) && arg(arg(x, 0), 1)->value >= count)
    return build2(b, OP_ADD, build_k(b, op, arg(x, 0), count), build_k(b, op, arg(x, 1), count));
  if (shifts_by_number(x, OP_SHL) && (x->facts.wrap & exact)) {
    unsigned up = arg(x, 1)->value;
    return up >= count ? build_k(b, OP_SHL, arg(x, 0), up - count)
                       : build_k(b, op, arg(x, 0), count - up);
  }
  return NULL;
}

struct node *fold_shift(struct builder *b, struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, 1);
  if (y->op != OP_CONST)
    return NULL;
  unsigned count = y->value;
  if (!count)
    return x;
  if (count >= bits_of(x))
    return node->op == OP_SAR ? build_k(b, OP_SAR, x, bits_of(x) - 1)
                              : constant_node(b->fn, x->words, 0);
  if (shifts_by_number(x, node->op))
    return build_k(b, node->op, arg(x, 0), count + arg(x, 1)->value);
  return node->op == OP_SHL ? fold_shift_left(b, x, count)
                            : fold_shift_right(b, node->op, x, count);
}

static struct node *halves_of(struct builder *b, enum op half, struct node *x) {
  if (x->argument_count == 1)
    return build1(b, x->op, build1(b, half, arg(x, 0)));
  return build2(b, x->op, build1(b, half, arg(x, 0)), build1(b, half, arg(x, 1)));
}

static bool is_logic(const struct node *node) {
  return node->op == OP_AND || node->op == OP_OR || node->op == OP_XOR;
}

/* A half of it costs no more than a half of anything else. */
static bool has_plain_halves(const struct node *node) {
  return node->op == OP_CONST || is_extension(node) || node->op == OP_PAIR;
}

static struct node *fold_low(struct builder *b, struct node *x) {
  if (is_extension(x) || x->op == OP_PAIR)
    return arg(x, 0);
  bool alone = is_single_use(b->fn, x);
  if (shifts_by_number(x, OP_SHL) && (alone || has_plain_halves(arg(x, 0))))
    return build2(b, OP_SHL, build_low(b, arg(x, 0)), arg(x, 1));
  bool shifts_right = shifts_by_number(x, OP_SHR) || shifts_by_number(x, OP_SAR);
  if (shifts_right && alone && arg(x, 1)->value <= WORD_BITS)
    return build_high(b, build_k(b, OP_SHL, arg(x, 0), WORD_BITS - arg(x, 1)->value));
  if (x->op == OP_NEG && has_plain_halves(arg(x, 0)))
    return halves_of(b, OP_LO, x);
  if (alone &&
      (is_logic(x) || x->op == OP_ADD || x->op == OP_SUB || x->op == OP_MUL || x->op == OP_NEG))
    return halves_of(b, OP_LO, x);
  return NULL;
}

static struct node *fold_high(struct builder *b, struct node *x) {
  if (x->op == OP_PAIR)
    return arg(x, 1);
  if (x->op == OP_SEXT)
    return build_k(b, OP_SAR, arg(x, 0), WORD_BITS - 1);
  if (shifts_by_number(x, OP_SHL) && is_extension(arg(x, 0)) && arg(x, 1)->value < WORD_BITS) {
    struct node *word = arg(x, 0);
    return build_k(b, word->op == OP_SEXT ? OP_SAR : OP_SHR, arg(word, 0),
                   WORD_BITS - arg(x, 1)->value);
  }
  if (!is_single_use(b->fn, x))
    return NULL;
  if (shifts_by_number(x, OP_SHR) || shifts_by_number(x, OP_SAR))
    return build2(b, x->op, build_high(b, arg(x, 0)), arg(x, 1));
  return is_logic(x) ? halves_of(b, OP_HI, x) : NULL;
}

static struct node *fold_pair(struct builder *b, struct node *low, struct node *high) {
  if (is_number(high, 0))
    return build1(b, OP_ZEXT, low);
  if (low->op == OP_LO && high->op == OP_HI && arg(low, 0) == arg(high, 0))
    return arg(low, 0);
  return NULL;
}

struct node *fold_halves(struct builder *b, struct node *node) {
  struct node *x = arg(node, 0);
  switch (node->op) {
  case OP_LO:
    return fold_low(b, x);
  case OP_HI:
    return fold_high(b, x);
  case OP_PAIR:
    return fold_pair(b, x, arg(node, 1));
  case OP_SEXT: /* needs SXM, and ZEXT does not */
    return is_nonnegative(x) ? build1(b, OP_ZEXT, x) : NULL;
  default:
    return NULL;
  }
}
