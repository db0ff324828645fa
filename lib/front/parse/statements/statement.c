/* Statements (C11 6.8). Each rule adds to a block, since one piece of source can give several
 * statements: a label and what follows it, or a `for` and its first clause. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"
#include "parse/statements.h"

static struct stmt *parse_substatement(struct parser *p);

struct stmt *stmt_new(struct parser *p, enum stmt_kind kind, const struct token *at) {
  struct stmt *stmt = ARENA_NEW(p->arena, struct stmt);
  *stmt = (struct stmt){.kind = kind, .where = token_location(at), .token = at};
  return stmt;
}

struct block block_new(struct parser *p, const struct token *at) {
  struct stmt *stmt = stmt_new(p, STMT_BLOCK, at);
  return (struct block){.stmt = stmt, .tail = &stmt->body, .variables_tail = &stmt->variables};
}

struct stmt *block_add(struct block *block, struct stmt *stmt) {
  *block->tail = stmt;
  block->tail = &stmt->next;
  return stmt;
}

void block_add_expression(struct parser *p, struct block *block, struct expr *value) {
  block_add(block, stmt_new(p, STMT_EXPRESSION, value->token))->value = value;
}

static struct stmt *block_end(struct parser *p, struct block *block) {
  block->stmt->end = token_location(p->previous);
  return block->stmt;
}

/* In the statements `x = 1;`, `x++;` and `x = x + 1;`, no mention of x is a use of its value. */
static void discard(struct parser *p, const struct expr *value) {
  check_discarded(p, value);
  if ((value->kind != EXPR_ASSIGN && value->kind != EXPR_MODIFY) ||
      value->left->kind != EXPR_SYMBOL)
    return;
  const struct symbol *variable = value->left->symbol;
  const struct expr *source = expr_unconverted(value->right);
  bool is_arithmetic = source->kind >= EXPR_ADD && source->kind <= EXPR_SHIFT_RIGHT;
  bool renews = expr_variable(is_arithmetic ? source->left : source) == variable;
  entity_of(variable)->use_count -= 1 + renews;
}

static struct expr *parse_discarded(struct parser *p) {
  struct expr *value = value_of(p, parse_expression(p));
  discard(p, value);
  return value;
}

static struct expr *parse_condition(struct parser *p) {
  struct expr *condition = condition_of(p, parse_expression(p));
  if (condition->kind == EXPR_ASSIGN && !condition->is_parenthesized)
    WARN(p, WARN_PARENTHESES, condition->token, "an assignment as a condition; did you mean '=='?");
  return condition;
}

static struct expr *parse_in_parentheses(struct parser *p,
                                         struct expr *(*parse)(struct parser *p)) {
  int depth = p->paren_depth;
  if (!expect_token(p, TOKEN_LEFT_PAREN))
    return expr_error(p, p->token);
  struct expr *expr = parse(p);
  close_paren(p, depth);
  return expr;
}

static struct stmt *parse_branch(struct parser *p, const struct expr *condition, bool taken_if) {
  bool is_dead = is_number(condition) && is_true(condition) != taken_if;
  p->unevaluated += is_dead;
  struct stmt *branch = parse_substatement(p);
  p->unevaluated -= is_dead;
  return branch;
}

/* A chain of `else if` is a loop here, so that it may be longer than the limit on nesting. */
static void parse_if(struct parser *p, struct block *block) {
  unsigned outer_depth = p->statement_depth;
  struct stmt *stmt = block_add(block, stmt_new(p, STMT_IF, take_token(p)));
  for (;; stmt = stmt->otherwise = stmt_new(p, STMT_IF, take_token(p))) {
    if (++p->statement_depth > AST_MAX_DEPTH)
      report_fatal(p->context, p->previous, "a chain of 'else if' has at most %d links",
                   AST_MAX_DEPTH);
    stmt->value = parse_in_parentheses(p, parse_condition);
    if (p->token->kind == TOKEN_SEMICOLON && peek_second(p)->kind != TOKEN_ELSE)
      WARN(p, WARN_EMPTY_BODY, p->token, "this ';' is all that the 'if' controls");
    stmt->body = parse_branch(p, stmt->value, true);
    if (!accept_token(p, TOKEN_ELSE))
      break;
    if (p->token->kind != TOKEN_IF) {
      stmt->otherwise = parse_branch(p, stmt->value, false);
      break;
    }
  }
  p->statement_depth = outer_depth;
}

static struct stmt *parse_breakable(struct parser *p, bool is_loop) {
  struct definition *definition = p->definition;
  bool could_break = definition->can_break, could_continue = definition->can_continue;
  definition->can_break = true;
  definition->can_continue |= is_loop;
  struct stmt *body = parse_substatement(p);
  definition->can_break = could_break;
  definition->can_continue = could_continue;
  return body;
}

static struct stmt *start_loop(struct parser *p, enum stmt_kind kind) {
  struct stmt *loop = stmt_new(p, kind, take_token(p));
  loop->unroll = p->unroll;
  loop->most_iterations = p->most_iterations;
  p->unroll = p->most_iterations = 0;
  return loop;
}

static void parse_while(struct parser *p, struct block *block) {
  struct stmt *loop = block_add(block, start_loop(p, STMT_WHILE));
  loop->value = parse_in_parentheses(p, parse_condition);
  loop->body = parse_breakable(p, true);
}

static void parse_do(struct parser *p, struct block *block) {
  struct stmt *loop = block_add(block, start_loop(p, STMT_DO));
  loop->body = parse_breakable(p, true);
  expect_token(p, TOKEN_WHILE);
  loop->value = parse_in_parentheses(p, parse_condition);
  expect_token(p, TOKEN_SEMICOLON);
}

static void parse_for_clauses(struct parser *p, struct block *block, struct stmt *loop) {
  if (starts_declaration(p)) {
    parse_declaration(p, block);
  } else {
    if (is_before(p, TOKEN_SEMICOLON))
      block_add_expression(p, block, parse_discarded(p));
    expect_token(p, TOKEN_SEMICOLON);
  }
  if (is_before(p, TOKEN_SEMICOLON))
    loop->value = parse_condition(p);
  expect_token(p, TOKEN_SEMICOLON);
  if (is_before(p, TOKEN_RIGHT_PAREN))
    loop->step = parse_discarded(p);
}

static void parse_for(struct parser *p, struct block *outer) {
  struct block own = block_new(p, p->token);
  struct stmt *loop = start_loop(p, STMT_FOR);
  int depth = p->paren_depth;
  if (!expect_token(p, TOKEN_LEFT_PAREN))
    return;
  struct block *block = starts_declaration(p) ? &own : outer;
  parse_for_clauses(p, block, loop);
  close_paren(p, depth);
  block_add(block, loop)->body = parse_breakable(p, true);
  check_loop_bound(p, loop);
  if (block == &own)
    block_add(outer, block_end(p, &own));
}

static void parse_switch(struct parser *p, struct block *block) {
  struct stmt *stmt = block_add(block, stmt_new(p, STMT_SWITCH, take_token(p)));
  struct expr *selector = value_of(p, parse_in_parentheses(p, parse_expression));
  if (!type_is_integer(selector->type) && !is_error(selector)) {
    ERROR(p, selector->token, "a switch needs an integer, not '%s'", type_text(p, selector->type));
    selector = expr_error(p, selector->token);
  }
  stmt->value = expr_promote(p, selector);
  struct switch_state state = switch_start(stmt), *outer = p->definition->in_switch;
  p->definition->in_switch = &state;
  stmt->body = parse_breakable(p, false);
  p->definition->in_switch = outer;
  switch_finish(p, &state, selector);
}

static void parse_break_or_continue(struct parser *p, struct block *block) {
  const struct token *at = take_token(p);
  bool is_break = at->kind == TOKEN_BREAK;
  if (!(is_break ? p->definition->can_break : p->definition->can_continue))
    ERROR(p, at, "'%.*s' is outside any loop%s", SPELLING(at), is_break ? " or switch" : "");
  block_add(block, stmt_new(p, is_break ? STMT_BREAK : STMT_CONTINUE, at));
  expect_token(p, TOKEN_SEMICOLON);
}

static void parse_return(struct parser *p, struct block *block) {
  const struct token *at = take_token(p);
  const struct symbol *function = p->definition->function->symbol;
  const struct type *result = function->type->base;
  struct stmt *stmt = stmt_new(p, STMT_RETURN, at);
  if (!is_before(p, TOKEN_SEMICOLON)) {
    if (result->kind > TYPE_VOID && !p->definition->lacks_type)
      WARN(p, WARN_RETURN_TYPE, at, "'%s' should return a value", function->name);
  } else if (result->kind == TYPE_VOID) {
    struct expr *value = value_of(p, parse_expression(p));
    if (value->type->kind > TYPE_VOID)
      WARN(p, WARN_RETURN_TYPE, at, "'%s' is void, so this value is dropped", function->name);
    block_add_expression(p, block, value);
  } else {
    stmt->value = convert_implicitly(p, parse_expression(p), result, 0, "returning");
    check_returned(p, stmt->value);
  }
  block_add(block, stmt);
  expect_token(p, TOKEN_SEMICOLON);
}

static void parse_compound(struct parser *p, struct block *outer) {
  struct block block = block_new(p, p->token);
  parse_block(p, &block);
  block_add(outer, block.stmt);
}

static void parse_expression_statement(struct parser *p, struct block *block) {
  if (accept_token(p, TOKEN_SEMICOLON))
    return;
  struct expr *value = value_of(p, parse_expression(p));
  expect_token(p, TOKEN_SEMICOLON);
  if (block->yields_value && p->token->kind == TOKEN_RIGHT_BRACE) {
    block->value = value;
    return;
  }
  discard(p, value);
  block_add_expression(p, block, value);
}

static void parse_statement(struct parser *p, struct block *block) {
  static void (*const parsers[TOKEN_KIND_COUNT])(struct parser * p, struct block * block) = {
      [TOKEN_LEFT_BRACE] = parse_compound,
      [TOKEN_IF] = parse_if,
      [TOKEN_WHILE] = parse_while,
      [TOKEN_DO] = parse_do,
      [TOKEN_FOR] = parse_for,
      [TOKEN_SWITCH] = parse_switch,
      [TOKEN_BREAK] = parse_break_or_continue,
      [TOKEN_CONTINUE] = parse_break_or_continue,
      [TOKEN_GOTO] = parse_goto,
      [TOKEN_RETURN] = parse_return,
      [TOKEN_ASM] = parse_asm_statement};
  enum token_kind kind = p->token->kind;
  /* Since C99 a selection or a loop is a scope, as a block is. */
  bool is_scope = kind == TOKEN_LEFT_BRACE || kind == TOKEN_FOR ||
                  (kind >= TOKEN_IF && kind <= TOKEN_SWITCH && !context_is_c89(p->context));
  struct scope scope;
  parser_nest(p);
  if (is_scope)
    scope_enter(p, &scope);
  (parsers[kind] ? parsers[kind] : parse_expression_statement)(p, block);
  if (is_scope)
    scope_leave(p);
  parser_unnest(p);
}

static struct stmt *parse_substatement(struct parser *p) {
  struct block block = block_new(p, p->token);
  while (parse_label(p, &block))
    continue;
  skip_attributes(p);
  parse_statement(p, &block);
  struct stmt *first = block.stmt->body;
  return first && !first->next ? first : block_end(p, &block);
}

static void parse_block_item(struct parser *p, struct block *block) {
  if (parse_label(p, block) || accept_token(p, TOKEN_EXTENSION))
    return;
  if (p->token->kind == TOKEN_STATIC_ASSERT)
    parse_static_assert(p);
  else if (p->token->kind == TOKEN_LABEL)
    parse_local_labels(p);
  else if (starts_declaration(p))
    parse_declaration(p, block);
  else
    parse_statement(p, block);
}

void parse_block(struct parser *p, struct block *block) {
  if (!expect_token(p, TOKEN_LEFT_BRACE))
    return;
  for (int depth = p->brace_depth; is_before(p, TOKEN_RIGHT_BRACE); parser_recover(p, depth))
    parse_block_item(p, block);
  expect_token(p, TOKEN_RIGHT_BRACE);
  block_end(p, block);
}
