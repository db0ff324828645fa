/* The expression of #if (C11 6.10.1), by precedence climbing. Its integers have 64 bits, like
 * intmax_t. */
#include "preprocess.h"

struct value {
  uint64_t bits;
  bool is_unsigned;
};

struct reader {
  struct context *context;
  const struct token *at; /* the list ends in TOKEN_END */
  unsigned nesting;
  bool has_failed;
};

static struct value fail(struct reader *r, const char *problem) {
  if (!r->has_failed)
    report_error(r->context, r->at, "%s in #if", problem);
  r->has_failed = true;
  return (struct value){0};
}

static bool accept(struct reader *r, enum token_kind kind) {
  bool found = !r->has_failed && r->at->kind == kind;
  r->at += found;
  return found;
}

static struct value truth(bool holds) {
  return (struct value){.bits = holds};
}

static struct value read_conditional(struct reader *r, bool is_live);

static struct value read_atom(struct reader *r, bool is_live) {
  const struct token *token = r->at;
  if (token->kind == TOKEN_NUMBER && literal_is_floating(token))
    return fail(r, "a floating constant");
  if (accept(r, TOKEN_NUMBER)) {
    struct integer_literal literal = literal_integer(r->context, token);
    return (struct value){literal.value, literal.is_unsigned || literal.value > INT64_MAX};
  }
  if (accept(r, TOKEN_CHARACTER))
    return (struct value){literal_character(r->context, token),
                          literal_element_kind(token) != TYPE_CHAR};
  if (!accept(r, TOKEN_NAME))
    return fail(r, "expected a value");
  if (r->at->kind == TOKEN_LEFT_PAREN)
    return fail(r,
                token_is(token, "sizeof") ? "sizeof cannot be used" : "a call of no known macro");
  if (is_live)
    report_warning(r->context, WARN_UNDEF, token, "'%s' is no macro, so it counts as 0",
                   token->name->text);
  return truth(false);
}

static struct value read_unary(struct reader *r, bool is_live) {
  struct value value;
  enum token_kind kind = r->at->kind;
  if (++r->nesting > MAX_NESTING) {
    value = fail(r, "too much nesting");
  } else if (accept(r, TOKEN_LEFT_PAREN)) {
    do
      value = read_conditional(r, is_live);
    while (accept(r, TOKEN_COMMA));
    if (!accept(r, TOKEN_RIGHT_PAREN))
      fail(r, "expected ')'");
  } else if (accept(r, TOKEN_BANG)) {
    value = truth(!read_unary(r, is_live).bits);
  } else if (accept(r, TOKEN_PLUS) || accept(r, TOKEN_MINUS) || accept(r, TOKEN_TILDE)) {
    value = read_unary(r, is_live);
    value.bits = kind == TOKEN_MINUS ? -value.bits : kind == TOKEN_TILDE ? ~value.bits : value.bits;
  } else {
    value = read_atom(r, is_live);
  }
  r->nesting--;
  return value;
}

static struct value apply(enum token_kind kind, struct value left, struct value right) {
  if (kind == TOKEN_LOGICAL_AND)
    return truth(left.bits && right.bits);
  if (kind == TOKEN_LOGICAL_OR)
    return truth(left.bits || right.bits);
  enum expr_kind operation = operator_of(kind).operation;
  bool is_unsigned = left.is_unsigned || (right.is_unsigned && !operation_is_shift(operation));
  uint64_t bits = operation_apply(operation, left.bits, right.bits, !is_unsigned);
  return (struct value){bits, is_unsigned && !operation_is_comparison(operation)};
}

static struct value read_binary(struct reader *r, unsigned min_precedence, bool is_live) {
  struct value left = read_unary(r, is_live);
  while (!r->has_failed && operator_of(r->at->kind).precedence >= min_precedence) {
    enum token_kind kind = r->at++->kind;
    bool is_skipped = left.bits ? kind == TOKEN_LOGICAL_OR : kind == TOKEN_LOGICAL_AND;
    struct value right = read_binary(r, operator_of(kind).precedence + 1, is_live && !is_skipped);
    if (is_live && !right.bits && (kind == TOKEN_SLASH || kind == TOKEN_PERCENT))
      return fail(r, "division by zero");
    left = apply(kind, left, right);
  }
  return left;
}

static struct value read_conditional(struct reader *r, bool is_live) {
  struct value condition = read_binary(r, 1, is_live);
  if (!accept(r, TOKEN_QUESTION))
    return condition;
  r->nesting++;
  struct value yes = read_conditional(r, is_live && condition.bits);
  if (!accept(r, TOKEN_COLON))
    fail(r, "expected ':'");
  struct value no = read_conditional(r, is_live && !condition.bits);
  r->nesting--;
  return (struct value){condition.bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
}

bool read_condition(struct preprocessor *pp, const struct token *directive) {
  g_autoptr(GArray) line = read_directive_line(pp);
  pp->in_condition = true;
  g_autoptr(GArray) tokens = expand_list(pp, line);
  pp->in_condition = false;
  struct token end = line->len ? *token_at(line, line->len - 1) : *directive;
  end.kind = TOKEN_END;
  g_array_append_val(tokens, end);

  struct reader reader = {.context = pp->context, .at = token_at(tokens, 0)};
  struct value value = read_conditional(&reader, true);
  if (reader.at->kind != TOKEN_END)
    fail(&reader, "expected an operator");
  return value.bits && !reader.has_failed;
}
