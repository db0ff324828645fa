/* Warnings about valid C that is probably not what was meant, above all where it was written with a
 * 32-bit int in mind. None is given for code that is never evaluated. */
#include "parse/expressions.h"
#include "parse/lint.h"

static unsigned bit_length(uint64_t value) {
  return value ? VALUE_BITS - __builtin_clzll(value) : 0;
}

/* An upper bound on the bits of an integer's magnitude, looking `depth` operators deep. */
static unsigned magnitude_bits(const struct expr *value, int depth) {
  const struct member *field = bit_field_of(value);
  unsigned all =
      (field ? field->width_bits : type_width_bits(value->type)) - type_is_signed(value->type);
  if (value->kind == EXPR_INTEGER)
    return bit_length(value->integer < 0 ? -(uint64_t)value->integer : (uint64_t)value->integer);
  if (value->type->kind == TYPE_BOOL ||
      (value->kind >= EXPR_EQUAL && value->kind <= EXPR_LOGICAL_OR))
    return 1;
  if (!depth || !value->left || !type_is_integer(value->left->type) || value->kind == EXPR_LOAD)
    return all;
  unsigned left = magnitude_bits(value->left, depth - 1);
  const struct expr *right = value->right;
  bool has_bound = right && right->kind == EXPR_INTEGER && right->integer >= 0;
  if (has_bound && (value->kind == EXPR_AND || value->kind == EXPR_REMAINDER))
    return bit_length(right->integer);
  if (has_bound && value->kind == EXPR_SHIFT_RIGHT)
    return left - MIN(left, right->integer);
  return value->kind == EXPR_CONVERT ? MIN(left, all) : all;
}

static bool can_lose_bits(const struct expr *value) {
  enum { DEPTH = 4 };
  const struct expr *right = value->right;
  unsigned room_bits = ISA_WORD_BITS - type_is_signed(value->type);
  if (value->kind == EXPR_MULTIPLY)
    return magnitude_bits(value->left, DEPTH) + magnitude_bits(right, DEPTH) > room_bits &&
           magnitude_bits(value->left, DEPTH) > 1 && magnitude_bits(right, DEPTH) > 1;
  if (value->kind == EXPR_SHIFT_LEFT)
    return right->kind != EXPR_INTEGER ||
           magnitude_bits(value->left, DEPTH) + right->integer > room_bits;
  /* 1 << 15, which is negative */
  return value->kind == EXPR_INTEGER && value->integer < 0 &&
         value->token->kind == TOKEN_SHIFT_LEFT;
}

static bool is_octet_shift(const struct expr *value) {
  return value->kind == EXPR_SHIFT_LEFT && type_is_octet(expr_unconverted(value->left)->type);
}

/* high << 8 | low, which is negative from 0x8000 on. */
static bool joins_octets(const struct expr *value) {
  return (value->kind == EXPR_OR || value->kind == EXPR_XOR) &&
         (is_octet_shift(value->left) || is_octet_shift(value->right));
}

/* The product or shift within `value` that may have lost its high word, or NULL. */
static const struct expr *cut_operand(const struct expr *value) {
  for (;; value = value->left) {
    bool is_sum = value->kind == EXPR_ADD || value->kind == EXPR_SUBTRACT ||
                  (joins_octets(value) && type_is_signed(value->type));
    if (is_sum && can_lose_bits(value->right))
      return value->right;
    if (!is_sum && value->kind != EXPR_NEGATE && value->kind != EXPR_DIVIDE)
      return can_lose_bits(value) ? value : NULL;
  }
}

static bool is_word(const struct type *type) {
  return type_is_integer(type) && type_size_words(type) == 1;
}

void check_widening(struct parser *p, const struct expr *value, const struct type *type) {
  if (p->unevaluated || !is_word(value->type) || !type_is_arithmetic(type) || is_word(type))
    return;
  const struct expr *cut = cut_operand(value);
  if (cut && (cut->kind == EXPR_MULTIPLY || type_is_integer(type) || is_octet_shift(cut)))
    WARN(p, WARN_WIDENING, cut->token,
         "this %s is cut to 16 bits before it becomes '%s'; cast an operand first",
         cut->kind == EXPR_MULTIPLY ? "product" : "shift", type_text(p, type));
}

/* Fixed-point code scales a product by a long shift. Hashes do too, but they are unsigned. */
void check_scaling(struct parser *p, const struct expr *value, const struct expr *count) {
  enum { MIN_FRACTION_BITS = 12 };
  if (p->unevaluated || !is_word(value->type) || !type_is_signed(value->type) ||
      count->kind != EXPR_INTEGER || count->integer < MIN_FRACTION_BITS)
    return;
  const struct expr *cut = cut_operand(value);
  if (cut && cut->kind == EXPR_MULTIPLY)
    WARN(p, WARN_WIDENING, cut->token,
         "this product is cut to 16 bits before it is shifted; cast an operand to 'long' first");
}

void check_joined_octets(struct parser *p, const struct token *at, enum expr_kind operation,
                         const struct expr *left, const struct expr *right) {
  bool needs_sign = operation == EXPR_DIVIDE || operation == EXPR_REMAINDER ||
                    operation == EXPR_SHIFT_RIGHT ||
                    (operation >= EXPR_LESS && operation <= EXPR_GREATER_EQUAL);
  if (p->unevaluated || !needs_sign || left->type->kind != TYPE_INT ||
      promoted_type_of(right)->kind != TYPE_INT)
    return;
  const struct expr *cut = cut_operand(left);
  if (cut && is_octet_shift(cut))
    WARN(p, WARN_WIDENING, cut->token,
         "this shift can make a 16-bit 'int' negative before '%.*s'; cast an operand to 'unsigned'",
         SPELLING(at));
}

/* Hexadecimal and the bitwise operators spell patterns of bits, which may be of either sign. */
static bool is_quantity(const struct expr *constant) {
  enum token_kind kind = constant->token->kind;
  bool is_decimal = kind == TOKEN_NUMBER && *constant->token->text != '0';
  return type_is_signed(constant->type) &&
         (is_decimal || kind == TOKEN_STAR || kind == TOKEN_SLASH || kind == TOKEN_PLUS);
}

static bool constant_fits(const struct expr *value, const struct type *type, unsigned width_bits) {
  if (width_bits == VALUE_BITS)
    return true;
  int64_t half = INT64_C(1) << (width_bits - 1);
  bool needs_sign = type_is_signed(type) && width_bits > 1 && is_quantity(value);
  int64_t highest = needs_sign ? half - 1 : half - 1 + half;
  return value->integer >= -half && value->integer <= highest;
}

static void check_float_constant(struct parser *p, const struct expr *value,
                                 const struct type *type) {
  double top =
      (double)(UINT64_MAX >> (VALUE_BITS - type_width_bits(type) + type_is_signed(type))) + 1;
  if (!(value->real < top && value->real > (type_is_signed(type) ? -top : 0) - 1))
    WARN(p, WARN_OVERFLOW, value->token, "%g does not fit '%s'", value->real, type_text(p, type));
}

void check_conversion(struct parser *p, const struct expr *value, const struct type *type,
                      unsigned width_bits) {
  if (p->unevaluated || !type_is_integer(type) || type->kind == TYPE_BOOL)
    return;
  if (value->kind == EXPR_FLOAT) {
    check_float_constant(p, value, type);
  } else if (value->kind != EXPR_INTEGER) {
    if (type_is_floating(value->type) || magnitude_bits(value, 2) > type_width_bits(type))
      WARN(p, WARN_CONVERSION, value->token, "converting '%s' to '%s' may change the value",
           type_text(p, value->type), type_text(p, type));
  } else if (width_bits && !constant_fits(value, type, width_bits)) {
    WARN(p, WARN_OVERFLOW, value->token, "%" PRId64 " does not fit a bit-field of %u bit%s",
         value->integer, width_bits, width_bits == 1 ? "" : "s");
  } else if (!constant_fits(value, type, type_width_bits(type))) {
    WARN(p, WARN_OVERFLOW, value->token,
         "%" PRId64 " does not fit the %u bits of '%s', and becomes %" PRId64, value->integer,
         type_width_bits(type), type_text(p, type), type_wrap(type, value->integer));
  }
}

void check_operand(struct parser *p, const struct expr *value, const struct type *type) {
  if (value->kind == EXPR_INTEGER && type_is_integer(type) &&
      !constant_fits(value, type_basic(TYPE_UNSIGNED_INT), type_width_bits(type)))
    check_conversion(p, value, type, 0);
}

static void check_against_constant(struct parser *p, const struct token *at,
                                   const struct expr *variable, const struct expr *constant) {
  const struct type *type = promoted_type_of(variable);
  if (constant->kind == EXPR_INTEGER && !is_number(variable) && !at->expansion &&
      type_size_words(constant->type) > type_size_words(type) &&
      type_wrap(type, constant->integer) != constant->integer)
    WARN(p, WARN_TYPE_LIMITS, at,
         "'%s' never holds %" PRId64 ", so this comparison has one outcome",
         type_text(p, variable->type), constant->integer);
}

static bool may_be_negative(const struct expr *value) {
  return type_is_signed(value->type) && !operation_is_comparison(value->kind) &&
         (value->kind != EXPR_INTEGER || value->integer < 0);
}

void check_comparison(struct parser *p, const struct token *at, const struct expr *left,
                      const struct expr *right) {
  if (p->unevaluated || !type_is_integer(left->type) || !type_is_integer(right->type))
    return;
  check_against_constant(p, at, left, right);
  check_against_constant(p, at, right, left);
  if (!type_is_signed(type_common(promoted_type_of(left), promoted_type_of(right))) &&
      (may_be_negative(left) || may_be_negative(right)))
    WARN(p, WARN_SIGN_COMPARE, at, "'%s' and '%s' are compared as unsigned",
         type_text(p, left->type), type_text(p, right->type));
}

/* The array that `element` is of, by a constant index, or NULL. */
static const struct expr *indexed_array(const struct expr *element, int64_t *index) {
  const struct expr *sum = element->kind == EXPR_DEREFERENCE ? element->left : NULL;
  if (!sum || (sum->kind != EXPR_POINTER_ADD && sum->kind != EXPR_POINTER_SUBTRACT) ||
      sum->left->kind != EXPR_ADDRESS || sum->left->left->type->kind != TYPE_ARRAY ||
      sum->left->left->type->base != sum->type->base)
    return NULL;
  *index = sum->right->kind == EXPR_INTEGER ? sum->right->integer : 0;
  *index = sum->kind == EXPR_POINTER_ADD ? *index : -*index;
  return sum->left->left;
}

/* Old code ends a struct in an array of one, and allocates more. */
static bool is_flexible(const struct expr *array) {
  return !type_is_complete(array->type) ||
         (array->kind == EXPR_MEMBER && !array->member->next && array->type->length <= 1);
}

static void check_index(struct parser *p, const struct token *at, const struct expr *array,
                        int64_t index) {
  if (index < 0 || (index >= array->type->length && index && !is_flexible(array)))
    WARN(p, WARN_ARRAY_BOUNDS, at, "the index %" PRId64 " is outside '%s'", index,
         type_text(p, array->type));
}

/* An address may be just past the end. */
void check_address(struct parser *p, const struct expr *lvalue) {
  int64_t index;
  const struct expr *array = p->unevaluated ? NULL : indexed_array(lvalue, &index);
  if (array && index > array->type->length)
    check_index(p, lvalue->token, array, index);
}

void check_access(struct parser *p, const struct expr *lvalue) {
  if (p->unevaluated)
    return;
  check_char_view(p, lvalue);
  int64_t end_words = type_size_words(lvalue->type), index;
  for (const struct expr *array;; lvalue = array) {
    for (; lvalue->kind == EXPR_MEMBER; lvalue = lvalue->left)
      end_words += lvalue->member->offset_words;
    if (!(array = indexed_array(lvalue, &index)))
      break;
    check_index(p, lvalue->token, array, index);
    end_words += index * type_size_words(lvalue->type);
  }
  if (lvalue->kind == EXPR_SYMBOL && end_words > entity_of(lvalue->symbol)->farthest_words &&
      end_words <= AST_MAX_OBJECT_WORDS)
    entity_of(lvalue->symbol)->farthest_words = end_words;
}

/* c_int0 may carry the keyword, but never returns. */
void check_assigned(struct parser *p, const struct expr *lvalue) {
  unsigned attributes = p->definition ? p->definition->function->symbol->attributes : 0;
  if (lvalue->kind == EXPR_SYMBOL && lvalue->symbol->storage == STORAGE_REGISTER &&
      attributes & ATTRIBUTE_INTERRUPT && !(attributes & ATTRIBUTE_RESET))
    WARN(p, WARN_INTERRUPT, lvalue->token,
         "this value of '%s' is lost when the handler returns and restores the register",
         lvalue->symbol->name);
}

void check_discarded(struct parser *p, const struct expr *value) {
  const struct symbol *function = expr_callee(value);
  if (function && function->attributes & ATTRIBUTE_USE_RESULT)
    WARN(p, WARN_UNUSED_RESULT, value->token, "the result of '%s' should be used", function->name);
  if (!value->has_side_effects && value->type->kind > TYPE_VOID && !value->token->expansion)
    WARN(p, WARN_UNUSED_VALUE, value->token, "this statement has no effect");
}

void check_returned(struct parser *p, const struct expr *value) {
  if (!type_is_pointer(value->type))
    return;
  while (value->kind == EXPR_CONVERT)
    value = value->left;
  const struct expr *object = value->kind == EXPR_ADDRESS ? value->left : value;
  if (object->kind == EXPR_SYMBOL && object->symbol->storage == STORAGE_AUTOMATIC)
    WARN(p, WARN_RETURN_ADDRESS, value->token, "'%s' is gone when the function returns",
         object->symbol->name);
}
