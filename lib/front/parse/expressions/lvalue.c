/* The operators that make or change objects: & * [] . and assignment (C11 6.5.2, 6.5.3, 6.5.16). */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

static const struct expr *outermost_object(const struct expr *lvalue) {
  while (lvalue->kind == EXPR_MEMBER)
    lvalue = lvalue->left;
  return lvalue;
}

struct expr *address_as(struct parser *p, const struct token *at, struct expr *designator,
                        const struct type *target) {
  const struct expr *object = outermost_object(designator);
  if (object->kind == EXPR_SYMBOL || object->kind == EXPR_COMPOUND_LITERAL) {
    struct symbol *symbol = object->symbol;
    symbol->is_address_taken = true;
    if (symbol->is_string)
      symbol_list_in_unit(p, symbol);
    if (symbol->storage >= STORAGE_PORT) {
      ERROR(p, at, "'%s' is %s, which has no address", symbol->name,
            symbol->storage == STORAGE_PORT ? "an ioport" : "a register");
      return expr_error(p, at);
    }
  }
  return expr_fold(p,
                   expr_new(p, EXPR_ADDRESS, at, type_pointer(p->arena, target), designator, NULL));
}

struct expr *build_address(struct parser *p, const struct token *at, struct expr *operand) {
  if (is_error(operand))
    return operand;
  if (!is_lvalue(operand) || bit_field_of(operand)) {
    ERROR(p, at, "%s has no address", is_lvalue(operand) ? "a bit-field" : "this value");
    return expr_error(p, at);
  }
  const struct expr *object = outermost_object(operand);
  if (object->kind == EXPR_SYMBOL && object->symbol->is_declared_register)
    SLOPPY(p, at, "'%s' is declared 'register', so it has no address", object->symbol->name);
  check_address(p, operand);
  return address_as(p, at, operand, operand->type);
}

struct expr *build_dereference(struct parser *p, const struct token *at, struct expr *operand) {
  struct expr *pointer = value_of(p, operand);
  if (type_is_pointer(pointer->type))
    return expr_new(p, EXPR_DEREFERENCE, at, pointer->type->base, pointer, NULL);
  if (!is_error(pointer))
    ERROR(p, at, "'%.*s' needs a pointer, not '%s'", SPELLING(at), type_text(p, pointer->type));
  return expr_error(p, at);
}

struct expr *build_index(struct parser *p, const struct token *at, struct expr *base,
                         struct expr *index) {
  base = value_of(p, base);
  index = value_of(p, index);
  if (is_error(base) || is_error(index))
    return expr_error(p, at);
  if (!type_is_pointer(base->type) && !type_is_pointer(index->type))
    ERROR(p, at, "only an array or a pointer can be indexed, not '%s'", type_text(p, base->type));
  else if (!type_is_integer(base->type) && !type_is_integer(index->type))
    ERROR(p, at, "an index must be an integer, not '%s'", type_text(p, index->type));
  else
    return build_dereference(p, at, build_binary(p, at, EXPR_ADD, base, index));
  return expr_error(p, at);
}

struct expr *build_member(struct parser *p, struct expr *record, const struct token *name) {
  if (is_error(record))
    return record;
  if (!type_is_record(record->type)) {
    bool wants_arrow = type_is_pointer(record->type) && type_is_record(record->type->base);
    ERROR(p, name, "'%s' has no members%s", type_text(p, record->type),
          wants_arrow ? "; did you mean '->'?" : "");
    return expr_error(p, name);
  }
  const struct member *member;
  do {
    if (!(member = find_member(p, record->type, name)))
      return expr_error(p, name);
    const struct type *type = type_qualified(p->arena, member->type, record->type->qualifiers);
    record = expr_new(p, EXPR_MEMBER, name, type, record, NULL);
    record->member = member;
  } while (!member->name);
  return record;
}

static bool check_modifiable(struct parser *p, const struct token *at, const struct expr *left) {
  const struct type *type = left->type;
  if (!is_lvalue(left) || type->kind == TYPE_FUNCTION)
    ERROR(p, at, "'%.*s' needs a variable or another lvalue", SPELLING(at));
  else if (type->kind == TYPE_ARRAY)
    ERROR(p, at, "an array cannot be assigned");
  else if (type->qualifiers & QUALIFIER_CONST || (type->tag && type->tag->has_const_member))
    ERROR(p, at, "this object of type '%s' is read-only", type_text(p, type));
  else
    return check_complete(p, at, type, "this object");
  return false;
}

static struct expr *build_modify(struct parser *p, const struct token *at, enum expr_kind operation,
                                 struct expr *left, struct expr *right) {
  const struct type *type = type_unqualified(p->arena, left->type);
  struct expr *old = expr_new(p, EXPR_LOAD, at, type, left, NULL);
  struct expr *update = build_operation(p, at, operation, old, value_of(p, right));
  if (is_error(update))
    return update;
  if (type_is_pointer(type) != type_is_pointer(update->type)) {
    ERROR(p, at, "'%.*s' would store '%s' in '%s'", SPELLING(at), type_text(p, update->type),
          type_text(p, type));
    return expr_error(p, at);
  }
  if (operation == EXPR_ADD || operation == EXPR_SUBTRACT || operation == EXPR_OR)
    check_operand(p, right, type);
  struct expr *modify = expr_new(p, EXPR_MODIFY, at, type, left, update->right);
  modify->operation = update->kind;
  modify->operation_type = update->type;
  return modify;
}

struct expr *build_assignment(struct parser *p, const struct token *at, enum expr_kind operation,
                              struct expr *left, struct expr *right) {
  if (is_error(left) || is_error(right) || !check_modifiable(p, at, left))
    return expr_error(p, at);
  check_access(p, left);
  check_assigned(p, left);
  struct expr *assignment;
  if (operation == EXPR_ASSIGN) {
    const struct member *field = bit_field_of(left);
    const struct type *type = type_unqualified(p->arena, left->type);
    right = convert_implicitly(p, right, type, field ? field->width_bits : 0, "assigning");
    assignment = expr_new(p, EXPR_ASSIGN, at, type, left, right);
  } else {
    assignment = build_modify(p, at, operation, left, right);
  }
  assignment->has_side_effects = true;
  return assignment;
}
