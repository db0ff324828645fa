/* The tree as text: a line for each symbol and statement, with expressions in prefix form. */
#include "context.h"

static void dump_statement(GString *out, const struct stmt *stmt, int depth);

static void dump_type(GString *out, const struct type *type) {
  g_autofree char *text = type_to_string(type);
  g_string_append_printf(out, "<%s>", text);
}

static void dump_name(GString *out, const struct symbol *symbol) {
  if (symbol->storage != STORAGE_AUTOMATIC)
    g_string_append(out, symbol->assembler_name);
  else if (symbol->name)
    g_string_append(out, symbol->name);
  else
    g_string_append_printf(out, "%%%u", symbol->index);
}

static const char *const operator_names[] = {[EXPR_DEREFERENCE] = "at",
                                             [EXPR_MEMBER] = "member",
                                             [EXPR_LOAD] = "load",
                                             [EXPR_COMPOUND_LITERAL] = "literal",
                                             [EXPR_ADDRESS] = "address",
                                             [EXPR_CONVERT] = "convert",
                                             [EXPR_NEGATE] = "negate",
                                             [EXPR_COMPLEMENT] = "~",
                                             [EXPR_ADD] = "+",
                                             [EXPR_SUBTRACT] = "-",
                                             [EXPR_MULTIPLY] = "*",
                                             [EXPR_DIVIDE] = "/",
                                             [EXPR_REMAINDER] = "%",
                                             [EXPR_AND] = "&",
                                             [EXPR_OR] = "|",
                                             [EXPR_XOR] = "^",
                                             [EXPR_SHIFT_LEFT] = "<<",
                                             [EXPR_SHIFT_RIGHT] = ">>",
                                             [EXPR_POINTER_ADD] = "forward",
                                             [EXPR_POINTER_SUBTRACT] = "back",
                                             [EXPR_POINTER_DIFFERENCE] = "distance",
                                             [EXPR_EQUAL] = "==",
                                             [EXPR_NOT_EQUAL] = "!=",
                                             [EXPR_LESS] = "<",
                                             [EXPR_LESS_EQUAL] = "<=",
                                             [EXPR_GREATER] = ">",
                                             [EXPR_GREATER_EQUAL] = ">=",
                                             [EXPR_NOT] = "!",
                                             [EXPR_LOGICAL_AND] = "&&",
                                             [EXPR_LOGICAL_OR] = "||",
                                             [EXPR_CONDITIONAL] = "?",
                                             [EXPR_COMMA] = ",",
                                             [EXPR_ASSIGN] = "=",
                                             [EXPR_MODIFY] = "modify",
                                             [EXPR_CALL] = "call",
                                             [EXPR_BUILTIN] = "builtin",
                                             [EXPR_STATEMENTS] = "statements"};

static void dump_expression(GString *out, const struct expr *expr, int depth);

static void dump_initializer(GString *out, const struct initializer *initializer, int depth) {
  if (!initializer)
    return;
  g_string_append(out, " = {");
  for (unsigned i = 0; i < initializer->count; i++) {
    const struct init_item *item = &initializer->items[i];
    g_string_append_printf(out, "%s%u", i ? ", " : "", item->offset_words);
    if (item->width_bits)
      g_string_append_printf(out, ".%u:%u", item->offset_bits, item->width_bits);
    g_string_append_c(out, ':');
    dump_expression(out, item->value, depth);
  }
  g_string_append_c(out, '}');
}

/* What a node has besides `left` and `right`, and shows before them. */
static void dump_details(GString *out, const struct expr *expr, int depth) {
  if (expr->kind == EXPR_MEMBER) {
    g_string_append_printf(out, " .%s", expr->member->name ? expr->member->name : "");
  } else if (expr->kind == EXPR_CONDITIONAL) {
    dump_expression(out, expr->condition, depth);
  } else if (expr->kind == EXPR_MODIFY) {
    g_string_append_printf(out, " %s%s", expr->is_postfix ? "postfix " : "",
                           operator_names[expr->operation]);
    dump_type(out, expr->operation_type);
  } else if (expr->kind == EXPR_BUILTIN) {
    g_string_append_printf(out, " %.*s", SPELLING(expr->token));
  } else if (expr->kind == EXPR_COMPOUND_LITERAL) {
    dump_initializer(out, expr->symbol->initializer, depth);
  } else if (expr->kind == EXPR_STATEMENTS) {
    dump_statement(out, expr->body, depth + 1);
  }
}

/* Starts with a blank. */
static void dump_expression(GString *out, const struct expr *expr, int depth) {
  if (!expr)
    return;
  g_string_append_c(out, ' ');
  if (expr->kind == EXPR_SYMBOL) {
    dump_name(out, expr->symbol);
    return;
  }
  if (expr->kind == EXPR_INTEGER)
    g_string_append_printf(out, "%" PRId64, expr->integer);
  else if (expr->kind == EXPR_FLOAT)
    g_string_append_printf(out, "%a", expr->real);
  else if (expr->kind == EXPR_ADDRESS_CONSTANT)
    g_string_append_printf(out, "&%s%+d", expr->symbol->assembler_name, (int)expr->integer);
  else
    g_string_append_printf(out, "(%s", operator_names[expr->kind]);
  dump_type(out, expr->type);
  if (expr->kind <= EXPR_ADDRESS_CONSTANT)
    return;
  dump_details(out, expr, depth);
  dump_expression(out, expr->left, depth);
  dump_expression(out, expr->right, depth);
  for (unsigned i = 0;
       (expr->kind == EXPR_CALL || expr->kind == EXPR_BUILTIN) && i < expr->argument_count; i++)
    dump_expression(out, expr->arguments[i], depth);
  g_string_append_c(out, ')');
}

static void dump_statement(GString *out, const struct stmt *stmt, int depth) {
  static const char *const names[] = {[STMT_BLOCK] = "block",
                                      [STMT_EXPRESSION] = "evaluate",
                                      [STMT_DECLARATION] = "declare ",
                                      [STMT_IF] = "if",
                                      [STMT_WHILE] = "while",
                                      [STMT_DO] = "do",
                                      [STMT_FOR] = "for",
                                      [STMT_SWITCH] = "switch",
                                      [STMT_LABEL] = "label",
                                      [STMT_GOTO] = "goto",
                                      [STMT_BREAK] = "break",
                                      [STMT_CONTINUE] = "continue",
                                      [STMT_RETURN] = "return",
                                      [STMT_ASM] = "asm "};
  g_string_append_printf(out, "\n%*s%s", 2 * depth, "", names[stmt->kind]);
  dump_expression(out, stmt->value, depth);
  if (stmt->kind == STMT_DECLARATION) {
    dump_name(out, stmt->symbol);
    dump_type(out, stmt->symbol->type);
    dump_initializer(out, stmt->symbol->initializer, depth);
  } else if (stmt->kind == STMT_ASM) {
    g_string_append_printf(out, "\"%s\"", stmt->text);
  } else if (stmt->kind >= STMT_WHILE && stmt->kind <= STMT_FOR) {
    dump_expression(out, stmt->step, depth);
    if (stmt->unroll)
      g_string_append_printf(out, " unroll=%u", stmt->unroll);
  }
  for (unsigned i = 0; stmt->kind == STMT_SWITCH && i < stmt->case_count; i++)
    g_string_append_printf(out, " %" PRId64 "..%" PRId64 ":L%u", stmt->cases[i].low,
                           stmt->cases[i].high, stmt->cases[i].label->index);
  if (stmt->label)
    g_string_append_printf(out, " L%u", stmt->label->index);
  for (const struct stmt *item = stmt->body; item; item = item->next)
    dump_statement(out, item, depth + 1);
  if (stmt->kind == STMT_IF && stmt->otherwise)
    dump_statement(out, stmt->otherwise, depth + 1);
}

static void dump_properties(GString *out, const struct symbol *symbol) {
  /* In the order of enum attribute. */
  static const char *const attributes[] = {
      "inline", "noinline",  "always_inline", "noreturn",  "weak",         "used",
      "unused", "interrupt", "reset",         "reentrant", "static_frame", "returns_twice",
      "const",  "pure",      "cold",          "noinit",    "Otime",        "Ospace"};
  static const char *const models[] = {"", " weak-inline", " inline-only"};
  for (unsigned i = 0; i < G_N_ELEMENTS(attributes); i++)
    if (symbol->attributes & 1U << i)
      g_string_append_printf(out, " %s", attributes[i]);
  if (symbol->function)
    g_string_append(out, models[symbol->function->inline_model]);
  if (symbol->storage >= STORAGE_PORT)
    g_string_append_printf(out, " %s=%" PRId64,
                           symbol->storage == STORAGE_PORT ? "port" : "register", symbol->number);
  if (symbol->size_words)
    g_string_append_printf(out, " words=%u", symbol->size_words);
  if (symbol->reach_words)
    g_string_append_printf(out, " reach=%u", symbol->reach_words);
  if (symbol->align_words)
    g_string_append_printf(out, " align=%u", symbol->align_words);
  if (symbol->section)
    g_string_append_printf(out, " section=%s", symbol->section);
  if (symbol->alias)
    g_string_append_printf(out, " alias=%s", symbol->alias->assembler_name);
}

void unit_dump(const struct unit *unit, GString *out) {
  for (unsigned i = 0; i < unit->file_asm->len; i++)
    g_string_append_printf(out, "asm \"%s\"\n", (const char *)unit->file_asm->pdata[i]);
  FOR_EACH (const struct symbol, symbol, unit->symbols) {
    if (!symbol->is_defined && !symbol->is_referenced)
      continue;
    g_string_append(out, !symbol->is_defined                   ? "extern "
                         : symbol->linkage == LINKAGE_EXTERNAL ? "global "
                                                               : "static ");
    dump_name(out, symbol);
    dump_type(out, symbol->type);
    dump_properties(out, symbol);
    dump_initializer(out, symbol->initializer, 0);
    if (symbol->function)
      dump_statement(out, symbol->function->body, 1);
    g_string_append_c(out, '\n');
  }
}
