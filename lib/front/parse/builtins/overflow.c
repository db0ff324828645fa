/* GCC's __builtin_add_overflow and its like, on operands and a result of any integer types.
 *
 * The tree has these for one type only. So the operation runs in a type that holds all three, and
 * overflows if that does, or if the value then does not fit the result. No type holds both unsigned
 * long long and a negative number; that case works on signs and magnitudes. */
#include "parse/builtins.h"
#include "parse/expressions.h"

#include <string.h>

struct lowering {
  struct parser *p;
  const struct token *at;
  struct expr *setup;
};

static bool holds_all(const struct type *type, const struct expr *value) {
  if (value->kind == EXPR_INTEGER)
    return type_wrap(type, value->integer) == value->integer &&
           (value->integer >= 0 || type_is_signed(type) == type_is_signed(value->type));
  if (type_is_signed(type) == type_is_signed(value->type))
    return type_size_words(type) >= type_size_words(value->type);
  return type_is_signed(type) && type_size_words(type) > type_size_words(value->type);
}

static const struct type *working_type(const struct expr *a, const struct expr *b,
                                       const struct expr *result) {
  for (enum type_kind kind = TYPE_INT; kind <= TYPE_UNSIGNED_LONG_LONG; kind++) {
    const struct type *type = type_basic(kind);
    if (holds_all(type, a) && holds_all(type, b) && holds_all(type, result))
      return type;
  }
  return NULL;
}

static struct expr *binary(struct lowering *l, struct expr *left, enum expr_kind operation,
                           struct expr *right) {
  return build_binary(l->p, l->at, operation, left, right);
}

static struct expr *once(struct lowering *l, struct expr *value) {
  return expr_save(l->p, value, &l->setup);
}

static struct expr *is_negative(struct lowering *l, struct expr *value) {
  return binary(l, value, EXPR_LESS, expr_integer(l->p, l->at, value->type, 0));
}

static struct expr *negated_if(struct lowering *l, struct expr *condition, struct expr *value) {
  struct expr *zero = expr_integer(l->p, l->at, value->type, 0);
  return build_conditional(l->p, l->at, condition, binary(l, zero, EXPR_SUBTRACT, value), value);
}

/* Runs the operation in the type of `a` and `b`. Returns the flag, and sets `*value`. */
static struct expr *operate(struct lowering *l, enum builtin builtin, struct expr *a,
                            struct expr *b, struct expr **value) {
  struct parser *p = l->p;
  struct expr *temporary = expr_symbol(p, l->at, unnamed_automatic(p, l->at, a->type));
  struct expr *arguments[] = {a, b, build_address(p, l->at, temporary)};
  *value = value_of(p, temporary);
  return once(l, build_builtin(p, l->at, builtin, type_basic(TYPE_BOOL), arguments,
                               G_N_ELEMENTS(arguments)));
}

/* Stores `value`, and gives what was stored. */
static struct expr *store(struct lowering *l, struct expr *pointer, struct expr *value) {
  struct parser *p = l->p;
  return once(l, build_assignment(p, l->at, EXPR_ASSIGN, build_dereference(p, l->at, pointer),
                                  build_cast(p, l->at, pointer->type->base, value)));
}

static struct expr *lower_mixed(struct lowering *l, enum builtin builtin, struct expr *a,
                                struct expr *b, struct expr *pointer) {
  const struct type *type = type_basic(TYPE_UNSIGNED_LONG_LONG);
  a = once(l, a);
  b = once(l, b);
  struct expr *a_sign = is_negative(l, a), *b_sign = is_negative(l, b), *low, *high;
  a = expr_convert(l->p, a, type);
  b = expr_convert(l->p, b, type);
  /* The true result is high * 2^64 + low. Of a product, `high` is right only if it is 0 or -1. */
  if (builtin == BUILTIN_MUL_OVERFLOW) {
    struct expr *is_huge =
        operate(l, builtin, negated_if(l, a_sign, a), negated_if(l, b_sign, b), &low);
    struct expr *sign = binary(l, binary(l, a_sign, EXPR_XOR, b_sign), EXPR_LOGICAL_AND, low);
    high = binary(l, binary(l, is_huge, EXPR_ADD, is_huge), EXPR_SUBTRACT, sign);
    low = negated_if(l, sign, low);
  } else {
    struct expr *carry = binary(l, operate(l, builtin, a, b, &low), EXPR_SUBTRACT, b_sign);
    high = binary(l, negated_if(l, expr_int(l->p, l->at, builtin == BUILTIN_SUB_OVERFLOW), carry),
                  EXPR_SUBTRACT, a_sign);
  }
  struct expr *stored = store(l, pointer, low);
  return binary(l, binary(l, expr_convert(l->p, stored, type), EXPR_NOT_EQUAL, low), EXPR_OR,
                binary(l, high, EXPR_ADD, is_negative(l, stored)));
}

static struct expr *lower(struct lowering *l, enum builtin builtin, struct expr *a, struct expr *b,
                          struct expr *pointer) {
  struct parser *p = l->p;
  const struct type *type = working_type(a, b, build_dereference(p, l->at, pointer));
  if (!type)
    return lower_mixed(l, builtin, a, b, pointer);
  struct expr *arguments[] = {expr_convert(p, a, type), expr_convert(p, b, type), pointer}, *wide;
  if (types_are_compatible(type, pointer->type->base))
    return build_builtin(p, l->at, builtin, type_basic(TYPE_BOOL), arguments,
                         G_N_ELEMENTS(arguments));
  struct expr *overflows = operate(l, builtin, arguments[0], arguments[1], &wide);
  struct expr *stored = expr_convert(p, store(l, pointer, wide), type);
  return binary(l, binary(l, stored, EXPR_NOT_EQUAL, wide), EXPR_OR, overflows);
}

struct expr *build_overflow(struct parser *p, const struct token *at, struct expr *a,
                            struct expr *b, struct expr *pointer) {
  const char *name = at->name->text;
  if (is_error(a) || is_error(b) || is_error(pointer))
    return expr_error(p, at);
  const struct type *result = pointer->type->base;
  if (!type_is_integer(a->type) || !type_is_integer(b->type) || !result ||
      !type_is_integer(result) || result->kind == TYPE_BOOL ||
      result->qualifiers & QUALIFIER_CONST) {
    ERROR(p, at, "'%s' takes two integers and a pointer to one", name);
    return expr_error(p, at);
  }
  /* Such as __builtin_umull_overflow */
  bool names_type = strlen(name) > strlen("__builtin_add_overflow");
  a = names_type ? expr_convert(p, a, result) : a;
  b = names_type ? expr_convert(p, b, result) : b;
  enum builtin builtin = strstr(name, "add")   ? BUILTIN_ADD_OVERFLOW
                         : strstr(name, "sub") ? BUILTIN_SUB_OVERFLOW
                                               : BUILTIN_MUL_OVERFLOW;
  struct lowering lowering = {.p = p, .at = at};
  struct expr *overflows =
      lower(&lowering, builtin, expr_promote(p, a), expr_promote(p, b), pointer);
  return expr_sequence(p, lowering.setup, expr_convert(p, overflows, type_basic(TYPE_BOOL)));
}
