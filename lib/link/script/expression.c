/* Expressions and assignments of command files: C's operators on 32-bit integers. */
#include "parser.h"

#include <string.h>

enum { PRECEDENCE_ANY = 1 };

static struct expression *parse_binary(struct parser *parser, unsigned min_precedence);

static struct expression *leaf(struct parser *parser, enum expression_kind kind,
                               struct location where, int32_t number) {
  struct expression *expression = ARENA_NEW(parser->script->arena, struct expression);
  *expression = (struct expression){.kind = kind, .where = where, .number = number};
  return expression;
}

static struct expression *combine(struct parser *parser, enum infix_operation operation,
                                  struct expression *left, struct expression *right) {
  struct expression *expression = leaf(parser, EXPRESSION_BINARY, right->where, 0);
  expression->operation = operation;
  expression->left = left;
  expression->right = right;
  expression->depth = MAX(left->depth, right->depth) + 1;
  if (expression->depth > SCRIPT_MAX_NESTING)
    script_error(parser, right->where, "the expression is more than %d operators deep",
                 SCRIPT_MAX_NESTING);
  return expression;
}

static struct expression *named(struct parser *parser, const char *name, struct location where) {
  if (!strcmp(name, "."))
    return leaf(parser, EXPRESSION_DOT, where, 0);
  struct expression *expression = leaf(parser, EXPRESSION_SYMBOL, where, 0);
  expression->name = name;
  g_ptr_array_add(parser->script->symbol_uses, expression);
  return expression;
}

static struct expression *parse_parenthesized(struct parser *parser) {
  struct expression *expression = parse_binary(parser, PRECEDENCE_ANY);
  scan_expected_mark(parser, ")");
  return expression;
}

static struct expression *parse_align(struct parser *parser, struct location where) {
  struct expression *expression =
      combine(parser, INFIX_DIVIDE, named(parser, ".", where), parse_parenthesized(parser));
  expression->kind = EXPRESSION_ALIGN;
  return expression;
}

static struct expression *parse_primary(struct parser *parser) {
  struct location where = scan_location(parser);
  if (scan_mark(parser, "("))
    return parse_parenthesized(parser);
  const char *name = scan_name(parser);
  uint32_t number = 0;
  if (!name)
    script_expected(parser, "a number or a symbol");
  else if (!g_ascii_strcasecmp(name, "align") && scan_mark(parser, "("))
    return parse_align(parser, where);
  else if (!g_ascii_isdigit(*name))
    return named(parser, name, where);
  else if (!script_parse_number(name, &number))
    script_error(parser, where, "'%s' is not a 32-bit number", name);
  return leaf(parser, EXPRESSION_NUMBER, where, (int32_t)number);
}

/* A unary operator is a binary one with a constant on its left. */
static struct expression *parse_unary(struct parser *parser) {
  static const struct {
    const char *mark;
    int32_t left;
    enum infix_operation operation;
  } operators[] = {
      {"+", 0, INFIX_ADD}, {"-", 0, INFIX_SUBTRACT}, {"~", -1, INFIX_XOR}, {"!", 0, INFIX_EQUAL}};
  struct expression *result = NULL;
  script_descend(parser);
  struct location where = scan_location(parser);
  for (size_t i = 0; !result && i < G_N_ELEMENTS(operators); i++) {
    if (scan_mark(parser, operators[i].mark))
      result =
          combine(parser, operators[i].operation,
                  leaf(parser, EXPRESSION_NUMBER, where, operators[i].left), parse_unary(parser));
  }
  if (!result)
    result = parse_primary(parser);
  parser->nesting--;
  return result;
}

static struct expression *parse_binary(struct parser *parser, unsigned min_precedence) {
  struct expression *left = parse_unary(parser);
  const struct infix *next;
  while ((next = infix_at(parser->cursor.at)) && next->precedence >= min_precedence) {
    scan_mark(parser, next->spelling);
    left = combine(parser, next->operation, left, parse_binary(parser, next->precedence + 1));
  }
  return left;
}

static bool evaluate_binary(const struct expression *expression,
                            const struct environment *environment, struct diagnostics *diag,
                            int32_t *value) {
  int32_t left, right;
  if (!script_evaluate(expression->left, environment, diag, &left) ||
      !script_evaluate(expression->right, environment, diag, &right))
    return false;
  if (infix_divides(expression->operation) && !right) {
    diag_error(diag, expression->where, "division by zero");
    return false;
  }
  *value = expression->kind == EXPRESSION_ALIGN
               ? (int32_t)(((int64_t)left + right - 1) / right * right)
               : infix_apply(expression->operation, left, right);
  return true;
}

bool script_evaluate(const struct expression *expression, const struct environment *environment,
                     struct diagnostics *diag, int32_t *value) {
  *value = expression->number;
  if (expression->kind == EXPRESSION_BINARY || expression->kind == EXPRESSION_ALIGN)
    return evaluate_binary(expression, environment, diag, value);
  if (expression->kind == EXPRESSION_SYMBOL &&
      !environment->find_symbol(environment->context, expression->name, value)) {
    diag_error(diag, expression->where, "'%s' has no value here", expression->name);
    return false;
  }
  if (expression->kind != EXPRESSION_DOT)
    return true;
  if (environment->dot)
    *value = (int32_t)*environment->dot;
  else
    diag_error(diag, expression->where, "'.' has a value only inside an output section");
  return environment->dot != NULL;
}

static bool find_constant(void *context, const char *name, int32_t *value) {
  const struct script *script = context;
  const int32_t *constant = g_hash_table_lookup(script->constants, name);
  if (constant)
    *value = *constant;
  return constant != NULL;
}

static bool evaluate_constant(struct script *script, struct diagnostics *diag,
                              const struct expression *expression, int32_t *value) {
  return script_evaluate(expression, &(struct environment){find_constant, script, NULL}, diag,
                         value);
}

static int32_t parse_value(struct parser *parser) {
  const struct expression *expression = parse_binary(parser, infix_operators[INFIX_ADD].precedence);
  int32_t value = 0;
  if (!parser->failed && !evaluate_constant(parser->script, parser->diag, expression, &value))
    scan_give_up(parser);
  return value;
}

unsigned script_parse_constant(struct parser *parser, const char *what, unsigned max) {
  struct location where = scan_location(parser);
  uint32_t value = (uint32_t)parse_value(parser);
  if (value > max)
    script_error(parser, where, "%s must be from 0 to 0x%X, not 0x%X", what, max, value);
  return MIN(value, max);
}

uint16_t script_parse_fill(struct parser *parser) {
  return (uint16_t)parse_value(parser);
}

/* Lets MEMORY and SECTIONS use the symbols that were given plain numbers above them. */
static void remember_if_constant(struct script *script, const struct assignment *assignment) {
  int32_t *value = ARENA_NEW(script->arena, int32_t);
  if (evaluate_constant(script, &SILENT_DIAGNOSTICS, assignment->value, value))
    g_hash_table_insert(script->constants, (char *)assignment->name, value);
  else
    g_hash_table_remove(script->constants, assignment->name);
}

struct assignment *script_parse_assignment(struct parser *parser) {
  struct text_cursor start = parser->cursor;
  struct location where = scan_location(parser);
  const char *name = scan_name(parser);
  const struct infix *compound = infix_at(parser->cursor.at);
  if (!name || (compound && !scan_mark(parser, compound->spelling)) || !scan_mark(parser, "=")) {
    parser->cursor = start;
    return NULL;
  }
  struct assignment *assignment = ARENA_NEW(parser->script->arena, struct assignment);
  assignment->where = where;
  assignment->value = parse_binary(parser, PRECEDENCE_ANY);
  if (compound)
    assignment->value =
        combine(parser, compound->operation, named(parser, name, where), assignment->value);
  if (*parser->cursor.at != '}')
    scan_expected_mark(parser, ";");
  if (strcmp(name, ".") != 0) {
    assignment->name = name;
    script_define(parser->script, name, where);
    remember_if_constant(parser->script, assignment);
  }
  return assignment;
}
