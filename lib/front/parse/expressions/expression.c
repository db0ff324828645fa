/* The syntax of the operators (C11 6.5), from the postfix ones down to the comma. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"
#include "parse/statements.h"

static struct expr *parse_unary(struct parser *p);

static struct expr *build_increment(struct parser *p, const struct token *at,
                                    struct expr *operand) {
  return build_assignment(p, at, at->kind == TOKEN_INCREMENT ? EXPR_ADD : EXPR_SUBTRACT, operand,
                          expr_int(p, at, 1));
}

struct expr *parse_member(struct parser *p, struct expr *record) {
  const struct token *name = expect_name(p, "the name of a member");
  return name ? build_member(p, record, name) : expr_error(p, p->token);
}

static struct expr *parse_postfix(struct parser *p, struct expr *expr) {
  for (;;) {
    const struct token *at = p->token;
    if (accept_token(p, TOKEN_LEFT_BRACKET)) {
      expr = build_index(p, at, expr, parse_expression(p));
      expect_token(p, TOKEN_RIGHT_BRACKET);
    } else if (at->kind == TOKEN_LEFT_PAREN) {
      g_autoptr(GPtrArray) arguments = parse_arguments(p);
      expr = build_call(p, expr->token, expr, arguments);
    } else if (accept_token(p, TOKEN_DOT)) {
      expr = parse_member(p, expr);
    } else if (accept_token(p, TOKEN_ARROW)) {
      expr = parse_member(p, build_dereference(p, at, expr));
    } else if (accept_token(p, TOKEN_INCREMENT) || accept_token(p, TOKEN_DECREMENT)) {
      expr = build_increment(p, at, expr);
      expr->is_postfix = true;
    } else {
      return expr;
    }
  }
}

/* Reads a type name in parentheses, if one is next. */
static const struct type *parse_parenthesized_type(struct parser *p) {
  if (p->token->kind != TOKEN_LEFT_PAREN || !starts_type_name(peek_second(p)))
    return NULL;
  take_token(p);
  const struct type *type = parse_type_name(p);
  expect_token(p, TOKEN_RIGHT_PAREN);
  return type;
}

static struct expr *parse_sizeof(struct parser *p, const struct token *at) {
  p->unevaluated++;
  const struct type *type = parse_parenthesized_type(p);
  const struct expr *operand = !type ? parse_unary(p)
                               : p->token->kind == TOKEN_LEFT_BRACE
                                   ? parse_postfix(p, parse_compound_literal(p, at, type))
                                   : NULL;
  p->unevaluated--;
  type = operand ? operand->type : type;
  if (operand && operand->kind == EXPR_MEMBER && bit_field_of(operand))
    ERROR(p, at, "a bit-field has no size or alignment in words");
  if (type->kind == TYPE_ERROR ||
      (type->kind != TYPE_VOID && !check_complete(p, at, type, "the operand")))
    return expr_error(p, at);
  unsigned asked_words = operand && operand->kind == EXPR_SYMBOL ? operand->symbol->align_words : 0;
  struct expr *size = expr_integer(
      p, at, type_basic(TYPE_UNSIGNED_INT),
      at->kind == TOKEN_SIZEOF ? type_size_words(type) : MAX(type_align_words(type), asked_words));
  size->is_wide_size = at->kind == TOKEN_SIZEOF && is_wide_number(type);
  return size;
}

static struct expr *parse_cast_or_postfix(struct parser *p) {
  const struct token *at = p->token;
  const struct type *type = parse_parenthesized_type(p);
  if (type && p->token->kind != TOKEN_LEFT_BRACE)
    return build_cast(p, at, type, parse_unary(p));
  return parse_postfix(p, type ? parse_compound_literal(p, at, type) : parse_primary(p));
}

static struct expr *parse_prefixed(struct parser *p) {
  const struct token *at = p->token;
  if (accept_token(p, TOKEN_AMPERSAND))
    return build_address(p, at, parse_unary(p));
  if (accept_token(p, TOKEN_STAR))
    return build_dereference(p, at, parse_unary(p));
  if (accept_token(p, TOKEN_MINUS) || accept_token(p, TOKEN_PLUS) || accept_token(p, TOKEN_TILDE) ||
      accept_token(p, TOKEN_BANG))
    return build_unary(p, at, parse_unary(p));
  if (accept_token(p, TOKEN_INCREMENT) || accept_token(p, TOKEN_DECREMENT))
    return build_increment(p, at, parse_unary(p));
  if (accept_token(p, TOKEN_SIZEOF) || accept_token(p, TOKEN_ALIGNOF))
    return parse_sizeof(p, at);
  if (accept_token(p, TOKEN_LOGICAL_AND))
    return parse_label_address(p);
  return accept_token(p, TOKEN_EXTENSION) ? parse_unary(p) : parse_cast_or_postfix(p);
}

/* Casts too. */
static struct expr *parse_unary(struct parser *p) {
  parser_nest(p);
  struct expr *expr = parse_prefixed(p);
  parser_unnest(p);
  return expr;
}

static void check_precedence(struct parser *p, const struct token *at, const struct expr *operand) {
  enum expr_kind operation = operator_of(at->kind).operation;
  if (operation >= EXPR_AND && operation <= EXPR_XOR && operation_is_comparison(operand->kind) &&
      !operand->is_parenthesized)
    WARN(p, WARN_PARENTHESES, at, "'%.*s' binds more tightly than '%.*s'", SPELLING(operand->token),
         SPELLING(at));
}

static struct expr *parse_binary(struct parser *p, unsigned min_precedence) {
  struct expr *left = parse_unary(p);
  while (operator_of(p->token->kind).precedence >= min_precedence) {
    const struct token *at = take_token(p);
    bool is_skipped =
        is_number(left) && at->kind == (is_true(left) ? TOKEN_LOGICAL_OR : TOKEN_LOGICAL_AND);
    p->unevaluated += is_skipped;
    struct expr *right = value_of(p, parse_binary(p, operator_of(at->kind).precedence + 1));
    p->unevaluated -= is_skipped;
    check_precedence(p, at, left);
    check_precedence(p, at, right);
    left = build_binary(p, at, operator_of(at->kind).operation, left, right);
  }
  return left;
}

static struct expr *parse_arm(struct parser *p, struct expr *(*parse)(struct parser *p),
                              const struct expr *condition, bool taken_if) {
  bool is_dead = is_number(condition) && is_true(condition) != taken_if;
  parser_nest(p);
  p->unevaluated += is_dead;
  struct expr *arm = value_of(p, parse(p));
  p->unevaluated -= is_dead;
  parser_unnest(p);
  return arm;
}

struct expr *parse_conditional(struct parser *p) {
  struct expr *condition = parse_binary(p, 1), *setup = NULL;
  const struct token *at = p->token;
  if (!accept_token(p, TOKEN_QUESTION))
    return condition;
  condition = condition_of(p, condition);
  /* GNU's `a ?: b` evaluates `a` once. */
  bool repeats = p->token->kind == TOKEN_COLON;
  if (repeats)
    condition = expr_save(p, expr_promote(p, condition), &setup);
  struct expr *left = repeats ? condition : parse_arm(p, parse_expression, condition, true);
  expect_token(p, TOKEN_COLON);
  struct expr *right = parse_arm(p, parse_conditional, condition, false);
  return expr_sequence(p, setup, build_conditional(p, at, condition, left, right));
}

struct expr *parse_assignment(struct parser *p) {
  struct expr *left = parse_conditional(p);
  if (!operator_of(p->token->kind).assigns)
    return left;
  const struct token *at = take_token(p);
  parser_nest(p);
  struct expr *right = parse_assignment(p);
  parser_unnest(p);
  return build_assignment(p, at, operator_of(at->kind).operation, left, right);
}

struct expr *parse_expression(struct parser *p) {
  struct expr *expr = parse_assignment(p);
  while (accept_token(p, TOKEN_COMMA)) {
    struct expr *first = value_of(p, expr);
    expr = expr_sequence(p, first, value_of(p, parse_assignment(p)));
  }
  return expr;
}
