/* Conversions (C11 6.3): from lvalues to values, by assignment, and by casts.
 *
 * Mixing pointers with integers or with other pointers is a warning, as it was when the firmware
 * was written. Mixing program and data space is an error, since the result cannot work. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

static bool is_volatile(const struct expr *lvalue) {
  return lvalue->type->qualifiers & QUALIFIER_VOLATILE ||
         (type_is_record(lvalue->type) && lvalue->type->tag->has_volatile_member) ||
         (lvalue->kind == EXPR_SYMBOL && lvalue->symbol->storage >= STORAGE_PORT);
}

struct expr *value_of(struct parser *p, struct expr *expr) {
  const struct type *type = expr->type;
  if (!is_designator(expr) || is_error(expr))
    return expr;
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
    return address_as(p, expr->token, expr, type->kind == TYPE_ARRAY ? type->base : type);
  if (type->kind == TYPE_VOID)
    return expr_convert(p, address_as(p, expr->token, expr, type), type_basic(TYPE_VOID));
  if (!check_complete(p, expr->token, type, "this value"))
    return expr_error(p, expr->token);
  check_access(p, expr);
  struct expr *load =
      expr_new(p, EXPR_LOAD, expr->token, type_unqualified(p->arena, type), expr, NULL);
  load->has_side_effects |= is_volatile(expr);
  return load;
}

/* A bit-field's value is promoted by its width, until it has been converted. */
static bool has_type(const struct expr *value, const struct type *type) {
  return value->type->kind == type->kind && types_are_compatible_unqualified(value->type, type) &&
         (!type->base || type_size_words(type->base) == type_size_words(value->type->base)) &&
         (!bit_field_of(value) || promoted_type_of(value)->kind == type->kind);
}

struct expr *expr_convert(struct parser *p, struct expr *value, const struct type *type) {
  if (is_error(value) || type->kind == TYPE_ERROR)
    return expr_error(p, value->token);
  if (has_type(value, type))
    return value;
  check_widening(p, value, type);
  type = type_unqualified(p->arena, type);
  return expr_fold(p, expr_new(p, EXPR_CONVERT, value->token, type, value, NULL));
}

const struct type *promoted_type_of(const struct expr *value) {
  const struct member *field = bit_field_of(value);
  if (!field || field->width_bits > ISA_WORD_BITS)
    return type_promoted(value->type);
  bool fits_int = field->width_bits < ISA_WORD_BITS || type_is_signed(value->type);
  return type_basic(fits_int ? TYPE_INT : TYPE_UNSIGNED_INT);
}

struct expr *expr_promote(struct parser *p, struct expr *value) {
  return expr_convert(p, value, promoted_type_of(value));
}

static bool is_flash_pointer(const struct type *type) {
  return type_is_pointer(type) && type->base->qualifiers & QUALIFIER_FLASH;
}

bool check_same_space(struct parser *p, const struct token *at, const struct type *a,
                      const struct type *b) {
  if (is_flash_pointer(a) == is_flash_pointer(b))
    return true;
  ERROR(p, at, "'%s' and '%s' point into different memories, program and data", type_text(p, a),
        type_text(p, b));
  return false;
}

static void check_pointer_targets(struct parser *p, const struct expr *value,
                                  const struct type *type, const char *doing) {
  const struct type *from = value->type->base, *to = type->base;
  if (!check_same_space(p, value->token, value->type, type))
    return;
  check_view(p, value->token, value, type);
  unsigned harmless = QUALIFIER_RESTRICT;
  if (to->kind == TYPE_VOID && from->qualifiers & QUALIFIER_ATOMIC)
    harmless |= qualifier_of(TOKEN_ATOMIC);
  if (from->kind != TYPE_VOID && to->kind != TYPE_VOID &&
      !types_are_compatible_unqualified(from, to)) {
    bool only_sign = type_is_integer(from) && type_is_integer(to) &&
                     types_are_compatible(type_unsigned(from), type_unsigned(to));
    WARN(p, only_sign ? WARN_POINTER_SIGN : WARN_POINTER_TYPES, value->token,
         "%s '%s' as '%s', which points to another type", doing, type_text(p, value->type),
         type_text(p, type));
  } else if (from->qualifiers & ~to->qualifiers & ~harmless) {
    WARN(p, WARN_QUALIFIERS, value->token, "%s '%s' as '%s' drops a qualifier", doing,
         type_text(p, value->type), type_text(p, type));
  }
}

static bool is_convertible(const struct type *from, const struct type *to) {
  if (!type_is_scalar(from) || !type_is_scalar(to))
    return type_is_record(from) && from->tag == to->tag;
  return !(type_is_pointer(from) && type_is_floating(to)) &&
         !(type_is_floating(from) && type_is_pointer(to));
}

/* A string literal moves to program space if that is where it is wanted. */
static struct expr *value_for(struct parser *p, struct expr *expr, const struct type *type) {
  if (expr->kind == EXPR_SYMBOL && expr->symbol->is_string && is_flash_pointer(type))
    expr = string_in_flash(p, expr);
  return value_of(p, expr);
}

struct expr *convert_implicitly(struct parser *p, struct expr *expr, const struct type *type,
                                unsigned width_bits, const char *doing) {
  struct expr *value = value_for(p, expr, type);
  if (is_error(value) || type->kind == TYPE_ERROR)
    return expr_error(p, value->token);
  if (!is_convertible(value->type, type)) {
    ERROR(p, value->token, "%s '%s' as '%s': there is no such conversion", doing,
          type_text(p, value->type), type_text(p, type));
    return expr_error(p, value->token);
  }
  if (type_is_arithmetic(type) && type_is_arithmetic(value->type))
    check_conversion(p, value, type, width_bits);
  else if (type_is_record(type) || type->kind == TYPE_BOOL ||
           (type_is_pointer(type) && is_null_constant(value)))
    return expr_convert(p, value, type);
  else if (type_is_pointer(type) && type_is_pointer(value->type))
    check_pointer_targets(p, value, type, doing);
  else
    WARN(p, WARN_INT_CONVERSION, value->token, "%s '%s' as '%s' needs a cast", doing,
         type_text(p, value->type), type_text(p, type));
  return expr_convert(p, value, type);
}

/* GNU C casts a value to a union that has a member of its type. */
static struct expr *cast_to_union(struct parser *p, const struct token *at, const struct type *type,
                                  struct expr *value) {
  const struct member *member = type->kind == TYPE_UNION ? type->tag->members : NULL;
  while (member &&
         (member->width_bits || !types_are_compatible_unqualified(member->type, value->type)))
    member = member->next;
  if (!member) {
    ERROR(p, at, "cannot cast '%s' to '%s'", type_text(p, value->type), type_text(p, type));
    return expr_error(p, at);
  }
  struct symbol *symbol = literal_object(p, at, type);
  struct item_list items = items_new(symbol);
  items_store(p, &items, (struct subobject){.type = member->type}, value);
  symbol->initializer = items_finish(p, &items);
  struct expr *literal = expr_literal(p, at, symbol);
  expr_adopt(p, literal, value);
  return value_of(p, literal);
}

struct expr *build_cast(struct parser *p, const struct token *at, const struct type *type,
                        struct expr *operand) {
  struct expr *value = value_for(p, operand, type);
  type = type_unqualified(p->arena, type);
  if (is_error(value) || type->kind == TYPE_ERROR)
    return expr_error(p, at);
  if (type->kind != TYPE_VOID && !is_convertible(value->type, type))
    return cast_to_union(p, at, type, value);
  if (type_is_record(type))
    return value;
  check_widening(p, value, type);
  check_view(p, at, value, type);
  return expr_fold(p, expr_new(p, EXPR_CONVERT, at, type, value, NULL));
}

struct expr *condition_of(struct parser *p, struct expr *expr) {
  struct expr *value = value_of(p, expr);
  if (type_is_scalar(value->type) || is_error(value))
    return value;
  ERROR(p, value->token, "a condition must be a number or a pointer, not '%s'",
        type_text(p, value->type));
  return expr_error(p, value->token);
}
