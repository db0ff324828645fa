/* asm("text"), as TI has it: the text is copied out as it stands.
 *
 * GNU's form with colons is taken as far as it needs no operands in the text: clobbers, which any
 * asm() here implies, and the empty statement that only hides a value from the optimizer. */
#include "parse/expressions.h"
#include "parse/statements.h"

#include <string.h>

/* TI's assembler takes whatever starts in column 1 for a label, so asm("nop") makes no code. */
static void check_first_column(struct parser *p, const struct token *at, const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    int length = (int)strcspn(*line, " \t:;");
    const char *rest = *line + length + strspn(*line + length, " \t");
    if (g_ascii_isalpha(**line) && *rest != ':' && *rest != '.')
      WARN(p, WARN_ASM_LABEL, at,
           "'%.*s' starts in column 1, so it is a label; put a blank before an instruction, or a "
           "colon after a label",
           length, *line);
  }
}

static const char *parse_template(struct parser *p) {
  take_token(p);
  while (accept_token(p, TOKEN_VOLATILE) || accept_token(p, TOKEN_INLINE))
    continue;
  expect_token(p, TOKEN_LEFT_PAREN);
  const struct token *at = p->token;
  const char *text = parse_text(p);
  check_first_column(p, at, text);
  return text;
}

void parse_file_asm(struct parser *p) {
  g_ptr_array_add(p->unit->file_asm, (void *)parse_template(p));
  expect_token(p, TOKEN_RIGHT_PAREN);
  accept_token(p, TOKEN_SEMICOLON);
}

/* An input tied to an output, as in "0"(x), is assigned to it. The others are only evaluated. */
static void parse_operand(struct parser *p, struct block *block, GPtrArray *outputs,
                          bool is_output) {
  const struct token *at = p->token;
  if (accept_token(p, TOKEN_LEFT_BRACKET)) {
    expect_name(p, "the name of an operand");
    expect_token(p, TOKEN_RIGHT_BRACKET);
  }
  int tie = g_ascii_digit_value(*parse_text(p));
  expect_token(p, TOKEN_LEFT_PAREN);
  struct expr *operand = parse_expression(p);
  expect_token(p, TOKEN_RIGHT_PAREN);
  if (is_output && !operand->has_side_effects) {
    g_ptr_array_add(outputs, operand);
  } else if (is_output) {
    ERROR(p, at, "an output of asm() cannot have side effects");
  } else if (tie >= 0 && tie < (int)outputs->len) {
    struct expr *output = outputs->pdata[tie];
    operand = build_cast(p, at, output->type, operand);
    block_add_expression(p, block, build_assignment(p, at, EXPR_ASSIGN, output, operand));
  } else {
    block_add_expression(p, block, value_of(p, operand));
  }
}

static void parse_extension(struct parser *p, struct block *block, const char *text) {
  g_autoptr(GPtrArray) outputs = g_ptr_array_new();
  for (int list = 0; list < 2 && accept_token(p, TOKEN_COLON); list++) {
    if (p->token->kind != TOKEN_STRING && p->token->kind != TOKEN_LEFT_BRACKET)
      continue;
    if (*text)
      ERROR(p, p->token, "asm() cannot have operands; use an intrinsic or an assembly function");
    do
      parse_operand(p, block, outputs, list == 0);
    while (accept_token(p, TOKEN_COMMA));
  }
  if (!accept_token(p, TOKEN_COLON) || p->token->kind != TOKEN_STRING)
    return;
  do
    parse_text(p);
  while (accept_token(p, TOKEN_COMMA));
}

void parse_asm_statement(struct parser *p, struct block *block) {
  struct stmt *stmt = stmt_new(p, STMT_ASM, p->token);
  stmt->text = parse_template(p);
  parse_extension(p, block, stmt->text);
  block_add(block, stmt);
  expect_token(p, TOKEN_RIGHT_PAREN);
  expect_token(p, TOKEN_SEMICOLON);
}
