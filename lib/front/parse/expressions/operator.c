/* The types of the unary, binary and conditional operators (C11 6.5.3 to 6.5.15). */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

static struct expr *refuse_operands(struct parser *p, const struct token *at,
                                    const struct expr *left, const struct expr *right) {
  ERROR(p, at, "'%.*s' cannot be applied to '%s' and '%s'", SPELLING(at), type_text(p, left->type),
        type_text(p, right->type));
  return expr_error(p, at);
}

/* As in GCC, an unsigned bit-field wider than a long computes in its own width. This is that width,
 * for such a field or a result from one; else the width of the type. */
static unsigned precision_of(const struct expr *value) {
  const struct member *field = bit_field_of(value);
  if (field && field->width_bits > type_width_bits(type_basic(TYPE_LONG)) &&
      !type_is_signed(value->type))
    return field->width_bits;
  return value->precision_bits ? value->precision_bits : type_width_bits(value->type);
}

static bool is_odd_precision(unsigned precision_bits) {
  return precision_bits > type_width_bits(type_basic(TYPE_LONG)) &&
         precision_bits < type_width_bits(type_basic(TYPE_LONG_LONG));
}

static struct expr *cut_to(struct parser *p, struct expr *value, unsigned precision_bits) {
  if (!is_odd_precision(precision_bits) || !type_is_integer(value->type))
    return value;
  const struct type *type = type_basic(TYPE_UNSIGNED_LONG_LONG);
  struct expr *mask = expr_integer(p, value->token, type, (UINT64_C(1) << precision_bits) - 1);
  struct expr *cut =
      expr_fold(p, expr_new(p, EXPR_AND, value->token, type, expr_convert(p, value, type), mask));
  cut->precision_bits = precision_bits;
  return cut;
}

struct expr *build_unary(struct parser *p, const struct token *at, struct expr *operand) {
  struct expr *value = at->kind == TOKEN_BANG ? condition_of(p, operand) : value_of(p, operand);
  if (is_error(value))
    return value;
  if (at->kind == TOKEN_BANG)
    return expr_fold(p, expr_new(p, EXPR_NOT, at, type_basic(TYPE_INT), value, NULL));
  if (!(at->kind == TOKEN_TILDE ? type_is_integer : type_is_arithmetic)(value->type)) {
    ERROR(p, at, "'%.*s' cannot be applied to '%s'", SPELLING(at), type_text(p, value->type));
    return expr_error(p, at);
  }
  unsigned precision_bits = precision_of(value);
  value = expr_promote(p, value);
  if (at->kind == TOKEN_PLUS)
    return value;
  enum expr_kind kind = at->kind == TOKEN_MINUS ? EXPR_NEGATE : EXPR_COMPLEMENT;
  return cut_to(p, expr_fold(p, expr_new(p, kind, at, value->type, value, NULL)), precision_bits);
}

static const struct type *common_type_of(const struct expr *left, const struct expr *right) {
  return type_common(promoted_type_of(left), promoted_type_of(right));
}

static struct expr *build_arithmetic(struct parser *p, const struct token *at,
                                     enum expr_kind operation, struct expr *left,
                                     struct expr *right) {
  bool (*is_allowed)(const struct type *) =
      operation <= EXPR_DIVIDE ? type_is_arithmetic : type_is_integer;
  if (!is_allowed(left->type) || !is_allowed(right->type))
    return refuse_operands(p, at, left, right);
  const struct type *type = common_type_of(left, right);
  right = expr_convert(p, right, type);
  if ((operation == EXPR_DIVIDE || operation == EXPR_REMAINDER) && right->kind == EXPR_INTEGER &&
      !right->integer && !p->unevaluated)
    WARN(p, WARN_DIV_BY_ZERO, at, "division by zero");
  return expr_new(p, operation, at, type, expr_convert(p, left, type), right);
}

/* C leaves a constant count of the whole width or more undefined. Here it shifts all bits out. */
static struct expr *build_shift(struct parser *p, const struct token *at, enum expr_kind operation,
                                struct expr *left, struct expr *right) {
  if (!type_is_integer(left->type) || !type_is_integer(right->type))
    return refuse_operands(p, at, left, right);
  left = expr_promote(p, left);
  if (operation == EXPR_SHIFT_RIGHT)
    check_scaling(p, left, right);
  unsigned width_bits = type_width_bits(left->type);
  if (right->kind == EXPR_INTEGER && (uint64_t)right->integer >= width_bits) {
    if (!p->unevaluated)
      WARN(p, WARN_SHIFT_COUNT, at, "a shift by %" PRId64 ", but '%s' has %u bits", right->integer,
           type_text(p, left->type), width_bits);
    if (operation == EXPR_SHIFT_LEFT || !type_is_signed(left->type))
      return expr_new(p, EXPR_AND, at, left->type, left, expr_integer(p, at, left->type, 0));
    right = expr_int(p, at, (int)width_bits - 1);
  }
  return expr_new(p, operation, at, left->type, left, expr_convert(p, right, type_basic(TYPE_INT)));
}

static bool check_element(struct parser *p, const struct token *at, const struct type *pointer) {
  return pointer->base->kind == TYPE_VOID ||
         check_complete(p, at, pointer->base, "what this pointer points to");
}

static struct expr *build_difference(struct parser *p, const struct token *at, struct expr *left,
                                     struct expr *right) {
  if (!check_element(p, at, left->type) || !check_same_space(p, at, left->type, right->type))
    return expr_error(p, at);
  unsigned size_words = type_size_words(left->type->base);
  if (!size_words || size_words != type_size_words(right->type->base))
    return refuse_operands(p, at, left, right);
  if (!types_are_compatible_unqualified(left->type->base, right->type->base))
    WARN(p, WARN_POINTER_TYPES, at, "subtracting '%s' from '%s'", type_text(p, right->type),
         type_text(p, left->type));
  return expr_new(p, EXPR_POINTER_DIFFERENCE, at, type_basic(TYPE_INT), left, right);
}

static struct expr *build_pointer_sum(struct parser *p, const struct token *at,
                                      enum expr_kind operation, struct expr *left,
                                      struct expr *right) {
  if (operation == EXPR_SUBTRACT && type_is_pointer(left->type) && type_is_pointer(right->type))
    return build_difference(p, at, left, right);
  bool is_swapped = operation == EXPR_ADD && !type_is_pointer(left->type);
  struct expr *pointer = is_swapped ? right : left, *count = is_swapped ? left : right;
  if (!type_is_pointer(pointer->type) || !type_is_integer(count->type))
    return refuse_operands(p, at, left, right);
  if (!check_element(p, at, pointer->type))
    return expr_error(p, at);
  check_operand(p, count, type_basic(TYPE_INT));
  return expr_new(p, operation == EXPR_ADD ? EXPR_POINTER_ADD : EXPR_POINTER_SUBTRACT, at,
                  pointer->type, pointer, expr_convert(p, count, type_basic(TYPE_INT)));
}

/* The type in which two operands meet, if at least one is a pointer; NULL if there is none. */
static const struct type *common_pointer(struct parser *p, const struct token *at,
                                         const struct expr *left, const struct expr *right) {
  bool is_swapped =
      !type_is_pointer(left->type) || (is_null_constant(left) && type_is_pointer(right->type));
  const struct expr *other = is_swapped ? left : right;
  const struct type *a = is_swapped ? right->type : left->type, *b = other->type;
  if (is_null_constant(other))
    return a;
  if (!type_is_pointer(b) && !type_is_integer(b))
    return NULL;
  if (!type_is_pointer(b)) {
    WARN(p, WARN_INT_CONVERSION, at, "the pointer '%s' meets the integer '%s'", type_text(p, a),
         type_text(p, b));
    return a;
  }
  const struct type *target = type_basic(TYPE_VOID);
  if (types_are_compatible_unqualified(a->base, b->base))
    target = type_composite(p->arena, a->base, b->base);
  else if (a->base->kind != TYPE_VOID && b->base->kind != TYPE_VOID)
    WARN(p, WARN_POINTER_TYPES, at, "'%s' and '%s' point to different types", type_text(p, a),
         type_text(p, b));
  check_same_space(p, at, a, b);
  unsigned qualifiers = a->base->qualifiers | b->base->qualifiers;
  return type_pointer(p->arena, type_qualified(p->arena, target, qualifiers));
}

static struct expr *build_comparison(struct parser *p, const struct token *at,
                                     enum expr_kind operation, struct expr *left,
                                     struct expr *right) {
  const struct type *type = NULL;
  if (type_is_arithmetic(left->type) && type_is_arithmetic(right->type)) {
    check_comparison(p, at, left, right);
    type = common_type_of(left, right);
  } else if (type_is_pointer(left->type) || type_is_pointer(right->type)) {
    type = common_pointer(p, at, left, right);
  }
  if (!type)
    return refuse_operands(p, at, left, right);
  return expr_new(p, operation, at, type_basic(TYPE_INT), expr_convert(p, left, type),
                  expr_convert(p, right, type));
}

struct expr *build_operation(struct parser *p, const struct token *at, enum expr_kind operation,
                             struct expr *left, struct expr *right) {
  if (is_error(left) || is_error(right))
    return expr_error(p, at);
  check_size_operands(p, at, operation, left, right);
  check_joined_octets(p, at, operation, left, right);
  if (operation_is_comparison(operation))
    return build_comparison(p, at, operation, left, right);
  if (operation_is_shift(operation))
    return build_shift(p, at, operation, left, right);
  if ((operation == EXPR_ADD || operation == EXPR_SUBTRACT) &&
      (type_is_pointer(left->type) || type_is_pointer(right->type)))
    return build_pointer_sum(p, at, operation, left, right);
  return build_arithmetic(p, at, operation, left, right);
}

static struct expr *build_on_integers(struct parser *p, const struct token *at,
                                      enum expr_kind operation, struct expr *left,
                                      struct expr *right) {
  unsigned precision_bits = precision_of(left);
  if (!operation_is_shift(operation)) {
    precision_bits = MAX(precision_bits, precision_of(right));
    left = type_is_signed(left->type) ? cut_to(p, left, precision_bits) : left;
    right = type_is_signed(right->type) ? cut_to(p, right, precision_bits) : right;
  }
  struct expr *result = expr_fold(p, build_operation(p, at, operation, left, right));
  return operation_is_comparison(operation) ? result : cut_to(p, result, precision_bits);
}

struct expr *build_binary(struct parser *p, const struct token *at, enum expr_kind operation,
                          struct expr *left, struct expr *right) {
  bool is_logical = operation == EXPR_LOGICAL_AND || operation == EXPR_LOGICAL_OR;
  left = (is_logical ? condition_of : value_of)(p, left);
  right = (is_logical ? condition_of : value_of)(p, right);
  if (is_logical && !is_error(left) && !is_error(right))
    return expr_fold(p, expr_new(p, operation, at, type_basic(TYPE_INT), left, right));
  if (type_is_integer(left->type) && type_is_integer(right->type))
    return build_on_integers(p, at, operation, left, right);
  return expr_fold(p, build_operation(p, at, operation, left, right));
}

static const struct type *conditional_type(struct parser *p, const struct token *at,
                                           const struct expr *left, const struct expr *right) {
  if (type_is_arithmetic(left->type) && type_is_arithmetic(right->type))
    return common_type_of(left, right);
  if (left->type->kind == TYPE_VOID || right->type->kind == TYPE_VOID)
    return type_basic(TYPE_VOID);
  if (type_is_pointer(left->type) || type_is_pointer(right->type))
    return common_pointer(p, at, left, right);
  return left->type->tag == right->type->tag ? left->type : NULL;
}

struct expr *build_conditional(struct parser *p, const struct token *at, struct expr *condition,
                               struct expr *left, struct expr *right) {
  if (is_error(condition) || is_error(left) || is_error(right))
    return expr_error(p, at);
  const struct type *type = conditional_type(p, at, left, right);
  if (!type)
    return refuse_operands(p, at, left, right);
  struct expr *result = expr_new(p, EXPR_CONDITIONAL, at, type, expr_convert(p, left, type),
                                 expr_convert(p, right, type));
  result->condition = condition;
  expr_adopt(p, result, condition);
  return expr_fold(p, result);
}
