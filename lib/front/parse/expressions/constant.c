/* Values that must be known before the program runs (C11 6.6): addresses, and more than folding may
 * assume elsewhere, such as the value of a const variable or of a comma expression. */
#include "parse/expressions.h"

#include <stdlib.h>

/* A symbol, or NULL for an absolute address, and a distance from it. */
struct place {
  struct symbol *symbol;
  int64_t offset_words;
};

static struct expr *expr_of_place(struct parser *p, const struct expr *like, struct place place) {
  if (!place.symbol)
    return expr_integer(p, like->token, like->type, place.offset_words);
  struct expr *address = expr_new(p, EXPR_ADDRESS_CONSTANT, like->token, like->type, NULL, NULL);
  address->symbol = place.symbol;
  address->integer = type_wrap(type_basic(TYPE_INT), place.offset_words);
  return address;
}

static struct place place_of(const struct expr *constant) {
  return (struct place){constant->symbol, constant->integer};
}

static bool find_place(struct parser *p, const struct expr *lvalue, struct place *place) {
  int64_t offset_words = 0;
  for (; lvalue->kind == EXPR_MEMBER; lvalue = lvalue->left)
    offset_words += lvalue->member->offset_words;
  const struct expr *pointer =
      lvalue->kind == EXPR_DEREFERENCE ? expr_evaluate(p, lvalue->left) : NULL;
  if (!pointer && lvalue->kind != EXPR_SYMBOL)
    return false;
  *place = pointer ? place_of(pointer) : (struct place){.symbol = lvalue->symbol};
  place->offset_words += offset_words;
  return true;
}

static int compare_offsets(const void *offset_words, const void *item) {
  return (int)(*(const int64_t *)offset_words - ((const struct init_item *)item)->offset_words);
}

const struct initializer *constant_contents(const struct symbol *symbol) {
  unsigned qualifiers = symbol->type->qualifiers;
  bool is_fixed = (qualifiers & QUALIFIER_CONST || !symbol->name) &&
                  !(qualifiers & QUALIFIER_VOLATILE) && !(symbol->attributes & ATTRIBUTE_WEAK);
  return is_fixed ? symbol->initializer : NULL;
}

static struct expr *evaluate_load(struct parser *p, const struct expr *load) {
  struct place place;
  if (load->has_side_effects || !type_is_scalar(load->type) || bit_field_of(load) ||
      !find_place(p, load->left, &place) || !place.symbol)
    return NULL;
  const struct initializer *contents = constant_contents(place.symbol);
  const struct init_item *item = contents ? bsearch(&place.offset_words, contents->items,
                                                    contents->count, sizeof *item, compare_offsets)
                                          : NULL;
  if (!item || item->width_bits || !types_are_compatible(item->value->type, load->type) ||
      item->value->kind > EXPR_ADDRESS_CONSTANT)
    return NULL;
  struct expr *value = arena_copy(p->arena, item->value, sizeof *value);
  value->token = load->token;
  return type_is_octet(load->type) ? expr_convert(p, value, load->type) : value;
}

/* Whether a conversion leaves the address in the low word, and zero above it. */
static bool keeps_address(const struct type *from, const struct type *to) {
  bool extends_sign = type_is_signed(from) && type_size_words(from) == 1 && type_size_words(to) > 1;
  return type_is_pointer(to) || (type_is_integer(to) && !type_is_octet(to) && !extends_sign);
}

/* `expr` has `address` and the constant `other`, if any, as its operands. */
static struct expr *evaluate_on_address(struct parser *p, const struct expr *expr,
                                        const struct expr *address, const struct expr *other) {
  struct place place = place_of(address);
  bool is_nonzero = !(place.symbol->attributes & ATTRIBUTE_WEAK);
  if (expr->type->kind == TYPE_BOOL || expr->kind == EXPR_NOT)
    return is_nonzero ? expr_integer(p, expr->token, expr->type, expr->kind != EXPR_NOT) : NULL;
  if (expr->kind == EXPR_CONVERT)
    return keeps_address(address->type, expr->type) ? expr_of_place(p, expr, place) : NULL;
  if (!other || (other->symbol && other->symbol != place.symbol))
    return NULL;
  if (other->symbol && (expr->kind == EXPR_SUBTRACT || expr->kind == EXPR_POINTER_DIFFERENCE)) {
    int64_t unit_words = address->type->base ? type_size_words(address->type->base) : 1;
    return expr_integer(p, expr->token, expr->type,
                        (address->integer - other->integer) / unit_words);
  }
  if (other->symbol)
    return NULL;
  if (is_nonzero && !other->integer && (expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL))
    return expr_int(p, expr->token, expr->kind == EXPR_NOT_EQUAL);
  if (expr->kind == EXPR_POINTER_ADD || expr->kind == EXPR_POINTER_SUBTRACT)
    place.offset_words += pointer_step_words(expr, other->integer);
  else if ((expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) &&
           other->integer == type_wrap(type_basic(TYPE_INT), other->integer))
    place.offset_words += expr->kind == EXPR_ADD ? other->integer : -other->integer;
  else
    return NULL;
  return expr_of_place(p, expr, place);
}

/* Operators that evaluate all their operands. */
static struct expr *evaluate_strict(struct parser *p, const struct expr *expr) {
  struct expr *left = expr_evaluate(p, expr->left);
  struct expr *right = left && expr->right ? expr_evaluate(p, expr->right) : NULL;
  if (!left || (expr->right && !right))
    return NULL;
  if (expr->kind == EXPR_COMMA)
    return right;
  if (!is_number(left))
    return evaluate_on_address(p, expr, left, right);
  if (expr->kind == EXPR_ADD && right && !is_number(right))
    return evaluate_on_address(p, expr, right, left);
  struct expr *folded = expr_fold(p, expr_new(p, expr->kind, expr->token, expr->type, left, right));
  return is_number(folded) ? folded : NULL;
}

static struct expr *evaluate_truth(struct parser *p, struct expr *condition) {
  return expr_evaluate(p, expr_convert(p, condition, type_basic(TYPE_BOOL)));
}

static struct expr *evaluate_logical(struct parser *p, const struct expr *expr) {
  const struct expr *truth = evaluate_truth(p, expr->left);
  if (truth && truth->integer != (expr->kind == EXPR_LOGICAL_OR))
    truth = evaluate_truth(p, expr->right);
  return truth ? expr_int(p, expr->token, (int)truth->integer) : NULL;
}

struct expr *expr_evaluate(struct parser *p, struct expr *value) {
  struct place place;
  const struct expr *truth;
  switch (value->kind) {
  case EXPR_INTEGER:
  case EXPR_FLOAT:
  case EXPR_ADDRESS_CONSTANT:
    return value;
  case EXPR_ADDRESS:
    if (!find_place(p, value->left, &place) ||
        (place.symbol && place.symbol->storage != STORAGE_STATIC))
      return NULL;
    return expr_of_place(p, value, place);
  case EXPR_LOAD:
    return evaluate_load(p, value);
  case EXPR_CONDITIONAL:
    truth = evaluate_truth(p, value->condition);
    return truth ? expr_evaluate(p, truth->integer ? value->left : value->right) : NULL;
  case EXPR_LOGICAL_AND:
  case EXPR_LOGICAL_OR:
    return evaluate_logical(p, value);
  default:
    return value->kind >= EXPR_CONVERT && value->kind <= EXPR_COMMA && !is_error(value)
               ? evaluate_strict(p, value)
               : NULL;
  }
}

struct expr *parse_integer_constant(struct parser *p, const char *what) {
  const struct token *start = p->token;
  struct expr *value = value_of(p, parse_conditional(p));
  struct expr *constant = expr_evaluate(p, value);
  if (constant && constant->kind == EXPR_INTEGER && type_is_integer(constant->type))
    return constant;
  if (!is_error(value))
    ERROR(p, start, "%s must be an integer constant", what);
  return NULL;
}
