/* Questions about the typed tree. */
#include "generator.h"

static bool search_initializer(const struct symbol *symbol, const struct search *search) {
  for (unsigned i = 0; symbol->initializer && i < symbol->initializer->count; i++)
    if (search_expr(symbol->initializer->items[i].value, search))
      return true;
  return false;
}

/* The operands other than `left` and `right`. */
static bool search_other_operands(const struct expr *expr, const struct search *search) {
  switch (expr->kind) {
  case EXPR_COMPOUND_LITERAL:
    return search_initializer(expr->symbol, search);
  case EXPR_CONDITIONAL:
    return search_expr(expr->condition, search);
  case EXPR_STATEMENTS:
    return search_stmt(expr->body, search);
  case EXPR_CALL:
  case EXPR_BUILTIN:
    for (unsigned i = 0; i < expr->argument_count; i++)
      if (search_expr(expr->arguments[i], search))
        return true;
    return false;
  default:
    return false;
  }
}

bool search_expr(const struct expr *expr, const struct search *search) {
  return expr && ((search->on_expr && search->on_expr(expr, search->data)) ||
                  search_other_operands(expr, search) || search_expr(expr->left, search) ||
                  search_expr(expr->right, search));
}

bool search_stmt(const struct stmt *stmt, const struct search *search) {
  if (!stmt)
    return false;
  if ((search->on_stmt && search->on_stmt(stmt, search->data)) || search_expr(stmt->value, search))
    return true;
  for (const struct stmt *inner = stmt->body; inner; inner = inner->next)
    if (search_stmt(inner, search))
      return true;
  return (stmt->kind == STMT_DECLARATION && search_initializer(stmt->symbol, search)) ||
         (stmt->kind == STMT_IF && search_stmt(stmt->otherwise, search)) ||
         (stmt->kind == STMT_FOR && search_expr(stmt->step, search));
}

bool is_main(const struct symbol *function) {
  return function->linkage == LINKAGE_EXTERNAL && strcmp(function->name, "main") == 0;
}

bool is_loop(const struct stmt *stmt) {
  return stmt->kind == STMT_WHILE || stmt->kind == STMT_DO || stmt->kind == STMT_FOR;
}

static bool does_something(const struct stmt *stmt, G_GNUC_UNUSED void *data) {
  if (stmt->kind == STMT_DECLARATION)
    return stmt->symbol->initializer;
  return stmt->kind != STMT_BLOCK;
}

bool is_empty_statement(const struct stmt *stmt) {
  return !search_stmt(stmt, &(struct search){.on_stmt = does_something});
}

const struct expr *without_conversions(const struct expr *expr) {
  while (expr->kind == EXPR_CONVERT)
    expr = expr->left;
  return expr;
}

const struct expr *lvalue_root(const struct expr *lvalue) {
  for (const struct expr *expr = lvalue;; expr = expr->left) {
    bool is_pointer_cast = expr->kind == EXPR_CONVERT && expr->left->type->kind == TYPE_POINTER;
    if (!is_pointer_cast && expr->kind != EXPR_MEMBER && expr->kind != EXPR_DEREFERENCE &&
        expr->kind != EXPR_ADDRESS && expr->kind != EXPR_POINTER_ADD &&
        expr->kind != EXPR_POINTER_SUBTRACT)
      return expr;
  }
}

const struct symbol *direct_callee(const struct expr *expr) {
  if (expr->kind != EXPR_CALL || expr->left->kind != EXPR_ADDRESS)
    return NULL;
  const struct expr *callee = expr->left->left;
  return callee->kind == EXPR_SYMBOL ? callee->symbol : NULL;
}
