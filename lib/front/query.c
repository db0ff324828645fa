/* Searches of the typed tree, and small questions about its nodes. */
#include "c2xx/ast_query.h"

#include <string.h>

static bool search_initializer(const struct symbol *symbol, const struct search *search) {
  for (unsigned i = 0; symbol->initializer && i < symbol->initializer->count; i++)
    if (expr_search(symbol->initializer->items[i].value, search))
      return true;
  return false;
}

/* The operands other than `left` and `right`. */
static bool search_other_operands(const struct expr *expr, const struct search *search) {
  switch (expr->kind) {
  case EXPR_COMPOUND_LITERAL:
    return search_initializer(expr->symbol, search);
  case EXPR_CONDITIONAL:
    return expr_search(expr->condition, search);
  case EXPR_STATEMENTS:
    return stmt_search(expr->body, search);
  case EXPR_CALL:
  case EXPR_BUILTIN:
    for (unsigned i = 0; i < expr->argument_count; i++)
      if (expr_search(expr->arguments[i], search))
        return true;
    return false;
  default:
    return false;
  }
}

bool expr_search(const struct expr *expr, const struct search *search) {
  return expr && ((search->on_expr && search->on_expr(expr, search->data)) ||
                  search_other_operands(expr, search) || expr_search(expr->left, search) ||
                  expr_search(expr->right, search));
}

bool stmt_search(const struct stmt *stmt, const struct search *search) {
  if (!stmt)
    return false;
  if ((search->on_stmt && search->on_stmt(stmt, search->data)) || expr_search(stmt->value, search))
    return true;
  for (const struct stmt *inner = stmt->body; inner; inner = inner->next)
    if (stmt_search(inner, search))
      return true;
  return (stmt->kind == STMT_DECLARATION && search_initializer(stmt->symbol, search)) ||
         (stmt->kind == STMT_IF && stmt_search(stmt->otherwise, search)) ||
         (stmt->kind == STMT_FOR && expr_search(stmt->step, search));
}

bool symbol_is_main(const struct symbol *function) {
  return function->linkage == LINKAGE_EXTERNAL && strcmp(function->name, "main") == 0;
}

bool stmt_is_loop(const struct stmt *stmt) {
  return stmt->kind == STMT_WHILE || stmt->kind == STMT_DO || stmt->kind == STMT_FOR;
}

static bool does_something(const struct stmt *stmt, G_GNUC_UNUSED void *data) {
  if (stmt->kind == STMT_DECLARATION)
    return stmt->symbol->initializer;
  return stmt->kind != STMT_BLOCK;
}

bool stmt_is_empty(const struct stmt *stmt) {
  return !stmt_search(stmt, &(struct search){.on_stmt = does_something});
}

bool operation_is_shift(enum expr_kind operation) {
  return operation == EXPR_SHIFT_LEFT || operation == EXPR_SHIFT_RIGHT;
}

bool operation_is_comparison(enum expr_kind operation) {
  return operation >= EXPR_EQUAL && operation <= EXPR_GREATER_EQUAL;
}

static bool is_variable(const struct expr *expr, void *variable) {
  return expr->kind == EXPR_SYMBOL && expr->symbol == variable;
}

bool expr_mentions(const struct expr *expr, const struct symbol *variable) {
  return expr_search(expr, &(struct search){.on_expr = is_variable, .data = (void *)variable});
}

const struct expr *expr_unconverted(const struct expr *expr) {
  while (expr->kind == EXPR_CONVERT)
    expr = expr->left;
  return expr;
}

const struct symbol *expr_variable(const struct expr *expr) {
  expr = expr_unconverted(expr);
  return expr->kind == EXPR_LOAD && expr->left->kind == EXPR_SYMBOL ? expr->left->symbol : NULL;
}

const struct expr *expr_root(const struct expr *lvalue) {
  for (const struct expr *expr = lvalue;; expr = expr->left) {
    bool is_pointer_cast = expr->kind == EXPR_CONVERT && expr->left->type->kind == TYPE_POINTER;
    if (!is_pointer_cast && expr->kind != EXPR_MEMBER && expr->kind != EXPR_DEREFERENCE &&
        expr->kind != EXPR_ADDRESS && expr->kind != EXPR_POINTER_ADD &&
        expr->kind != EXPR_POINTER_SUBTRACT)
      return expr;
  }
}

const struct symbol *expr_callee(const struct expr *expr) {
  if (expr->kind != EXPR_CALL || expr->left->kind != EXPR_ADDRESS)
    return NULL;
  const struct expr *callee = expr->left->left;
  return callee->kind == EXPR_SYMBOL ? callee->symbol : NULL;
}
