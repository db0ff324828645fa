/* Constant folding of one node whose operands are folded already (C11 6.6).
 *
 * Integers wrap at their width. Floating operations are done in the host's float, which is IEEE 754
 * single with one rounding each, exactly as the runtime does them. */
#include "parse/expressions.h"

#include <float.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0, "the host must not compute floats in a wider type");

static struct expr *integer_like(struct parser *p, const struct expr *expr, uint64_t value) {
  return expr_integer(p, expr->token, expr->type, value);
}

static struct expr *float_like(struct parser *p, const struct expr *expr, float value) {
  return expr_float(p, expr->token, expr->type, value);
}

/* Out of range, C gives no meaning. Up to 64 bits this wraps, as the runtime does. */
static uint64_t truncate_float(float value) {
  if (isnan(value))
    return 0;
  if (value < 0)
    return value > -0x1p63F ? (uint64_t)(int64_t)value : (uint64_t)INT64_MIN;
  return value < 0x1p64F ? (uint64_t)value : UINT64_MAX;
}

static struct expr *fold_conversion(struct parser *p, const struct expr *expr) {
  const struct expr *from = expr->left;
  if (expr->type->kind == TYPE_BOOL)
    return integer_like(p, expr, is_true(from));
  if (!type_is_floating(expr->type))
    return integer_like(
        p, expr, from->kind == EXPR_FLOAT ? truncate_float(from->real) : (uint64_t)from->integer);
  if (from->kind == EXPR_FLOAT)
    return float_like(p, expr, from->real);
  return float_like(
      p, expr, type_is_signed(from->type) ? (float)from->integer : (float)(uint64_t)from->integer);
}

static struct expr *fold_floating(struct parser *p, const struct expr *expr, float a, float b) {
  if (operation_is_comparison(expr->kind))
    return integer_like(p, expr,
                        comparison_holds(expr->kind, isless(a, b), a == b, isgreater(a, b)));
  float result = expr->kind == EXPR_ADD        ? a + b
                 : expr->kind == EXPR_SUBTRACT ? a - b
                 : expr->kind == EXPR_MULTIPLY ? a * b
                                               : a / b;
  return float_like(p, expr, isnan(result) ? NAN : result); /* the same NaN on every host */
}

/* `exact` is right for operands of up to 32 bits. A bit may be shifted into the sign, and unsigned
 * arithmetic may wrap, but a product of one-word constants that does is a slip. */
static void check_overflow(struct parser *p, const struct expr *expr, int64_t exact) {
  const struct type *type = expr->type;
  int64_t wrapped = type_wrap(type, exact);
  bool is_meant =
      expr->kind == EXPR_SHIFT_LEFT
          ? type_wrap(type_unsigned(type), exact) == exact || !type_is_signed(type)
          : !type_is_signed(type) && (expr->kind != EXPR_MULTIPLY || type_size_words(type) > 1);
  if (wrapped != exact && !is_meant && !p->unevaluated)
    WARN(p, WARN_OVERFLOW, expr->token,
         "the result %" PRId64 " does not fit the %u bits of '%s', and becomes %" PRId64, exact,
         type_width_bits(type), type_text(p, type), wrapped);
}

static struct expr *fold_integer(struct parser *p, struct expr *expr, uint64_t a, uint64_t b) {
  if (!b && (expr->kind == EXPR_DIVIDE || expr->kind == EXPR_REMAINDER))
    return expr;
  uint64_t result = operation_apply(expr->kind, a, b, type_is_signed(expr->left->type));
  check_overflow(p, expr, (int64_t)result);
  return integer_like(p, expr, result);
}

static struct expr *fold_binary(struct parser *p, struct expr *expr) {
  const struct expr *left = expr->left, *right = expr->right;
  if (left->kind == EXPR_FLOAT)
    return fold_floating(p, expr, left->real, right->real);
  if (expr->kind == EXPR_POINTER_DIFFERENCE) {
    int64_t words = type_wrap(expr->type, left->integer - right->integer);
    return integer_like(p, expr, words / type_size_words(left->type->base));
  }
  if (expr->kind == EXPR_POINTER_ADD || expr->kind == EXPR_POINTER_SUBTRACT)
    return integer_like(p, expr, left->integer + pointer_step_words(expr, right->integer));
  return fold_integer(p, expr, left->integer, right->integer);
}

int64_t pointer_step_words(const struct expr *sum, int64_t count) {
  return (sum->kind == EXPR_POINTER_ADD ? count : -count) * type_size_words(sum->type->base);
}

static struct expr *fold_logical(struct parser *p, struct expr *expr) {
  bool decides = is_true(expr->left) == (expr->kind == EXPR_LOGICAL_OR);
  const struct expr *result = decides ? expr->left : expr->right;
  return is_number(result) ? integer_like(p, expr, is_true(result)) : expr;
}

/* A member of a struct at a constant address, as in a register block or offsetof. */
static struct expr *fold_address(struct parser *p, struct expr *expr) {
  int64_t offset_words = 0;
  const struct expr *object = expr->left;
  for (; object->kind == EXPR_MEMBER; object = object->left)
    offset_words += object->member->offset_words;
  if (object->kind != EXPR_DEREFERENCE || object->left->kind != EXPR_INTEGER)
    return expr;
  return integer_like(p, expr, object->left->integer + offset_words);
}

struct expr *expr_fold(struct parser *p, struct expr *expr) {
  const struct expr *left = expr->left;
  if (is_error(expr))
    return expr;
  if (expr->kind == EXPR_ADDRESS)
    return fold_address(p, expr);
  if (expr->kind == EXPR_CONDITIONAL)
    return !is_number(expr->condition) ? expr : is_true(expr->condition) ? expr->left : expr->right;
  if (!is_number(left) || expr->type->kind == TYPE_VOID)
    return expr;
  switch (expr->kind) {
  case EXPR_CONVERT:
    expr = fold_conversion(p, expr);
    expr->is_wide_size = left->is_wide_size;
    return expr;
  case EXPR_NEGATE:
    return left->kind == EXPR_FLOAT ? float_like(p, expr, -left->real)
                                    : integer_like(p, expr, -(uint64_t)left->integer);
  case EXPR_COMPLEMENT:
    return integer_like(p, expr, ~left->integer);
  case EXPR_NOT:
    return integer_like(p, expr, !is_true(left));
  case EXPR_LOGICAL_AND:
  case EXPR_LOGICAL_OR:
    return fold_logical(p, expr);
  default:
    return is_number(expr->right) ? fold_binary(p, expr) : expr;
  }
}
