/* Making expression nodes, and simple questions about them. */
#include "parse/expressions.h"

static void raise_to(struct parser *p, struct expr *expr, unsigned height) {
  if (height > AST_MAX_DEPTH) {
    report_fatal(p->context, expr->token, "an expression has at most %d levels of operations",
                 AST_MAX_DEPTH);
    height = AST_MAX_DEPTH;
  }
  expr->height = MAX(expr->height, height);
  p->tallest = MAX(p->tallest, height);
}

void expr_adopt(struct parser *p, struct expr *parent, const struct expr *child) {
  parent->has_side_effects |= child->has_side_effects;
  raise_to(p, parent, child->height + 1);
}

unsigned measure_start(struct parser *p) {
  unsigned start = p->tallest;
  p->tallest = 0;
  return start;
}

void measure_end(struct parser *p, unsigned start, struct expr *parent) {
  parent->has_side_effects = true;
  raise_to(p, parent, p->tallest + 1);
  p->tallest = MAX(p->tallest, start);
}

struct expr *expr_new(struct parser *p, enum expr_kind kind, const struct token *at,
                      const struct type *type, struct expr *left, struct expr *right) {
  struct expr *expr = ARENA_NEW(p->arena, struct expr);
  *expr = (struct expr){.kind = kind,
                        .type = type,
                        .where = token_location(at),
                        .token = at,
                        .left = left,
                        .right = right};
  if (left)
    expr_adopt(p, expr, left);
  if (right)
    expr_adopt(p, expr, right);
  return expr;
}

struct expr *expr_error(struct parser *p, const struct token *at) {
  return expr_new(p, EXPR_STATEMENTS, at, type_basic(TYPE_ERROR), NULL, NULL);
}

struct expr *expr_integer(struct parser *p, const struct token *at, const struct type *type,
                          uint64_t value) {
  struct expr *expr = expr_new(p, EXPR_INTEGER, at, type, NULL, NULL);
  expr->integer = type_wrap(type, value);
  return expr;
}

struct expr *expr_int(struct parser *p, const struct token *at, int value) {
  return expr_integer(p, at, type_basic(TYPE_INT), value);
}

struct expr *expr_float(struct parser *p, const struct token *at, const struct type *type,
                        float value) {
  struct expr *expr = expr_new(p, EXPR_FLOAT, at, type, NULL, NULL);
  expr->real = value;
  return expr;
}

struct expr *expr_symbol(struct parser *p, const struct token *at, struct symbol *symbol) {
  struct expr *expr = expr_new(p, EXPR_SYMBOL, at, symbol->type, NULL, NULL);
  expr->symbol = symbol;
  symbol->is_referenced = true;
  return expr;
}

bool is_error(const struct expr *expr) {
  return expr->type->kind == TYPE_ERROR;
}

bool is_number(const struct expr *expr) {
  return expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOAT;
}

bool is_true(const struct expr *number) {
  return number->kind == EXPR_FLOAT ? number->real != 0 : number->integer != 0;
}

bool is_null_constant(const struct expr *expr) {
  const struct type *target = expr->type->base;
  return expr->kind == EXPR_INTEGER && !expr->integer &&
         (!target || (target->kind == TYPE_VOID && !target->qualifiers));
}

bool is_designator(const struct expr *expr) {
  return expr->kind >= EXPR_SYMBOL && expr->kind <= EXPR_COMPOUND_LITERAL;
}

bool is_lvalue(const struct expr *expr) {
  while (expr->kind == EXPR_MEMBER)
    expr = expr->left;
  return is_designator(expr);
}

const struct member *bit_field_of(const struct expr *expr) {
  while (expr->kind == EXPR_COMMA)
    expr = expr->right;
  if (expr->kind == EXPR_LOAD || expr->kind == EXPR_ASSIGN || expr->kind == EXPR_MODIFY)
    expr = expr->left;
  return expr->kind == EXPR_MEMBER && expr->member->width_bits ? expr->member : NULL;
}

struct expr *expr_sequence(struct parser *p, struct expr *first, struct expr *second) {
  if (!first || is_error(second))
    return second;
  return expr_new(p, EXPR_COMMA, second->token, second->type, first, second);
}

struct expr *expr_save(struct parser *p, struct expr *value, struct expr **setup) {
  if (is_number(value) || is_error(value))
    return value;
  const struct token *at = value->token;
  struct expr *temporary = expr_symbol(p, at, unnamed_automatic(p, at, value->type));
  struct expr *store = expr_new(p, EXPR_ASSIGN, at, value->type, temporary, value);
  store->has_side_effects = true;
  *setup = expr_sequence(p, *setup, store);
  return expr_new(p, EXPR_LOAD, at, value->type, temporary, NULL);
}
