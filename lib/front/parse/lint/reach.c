/* Whether a function can run off its end, for a warning. It goes by the shape of the statements,
 * and takes every label to be reachable. */
#include "parse/expressions.h"
#include "parse/lint.h"

struct exits {
  bool breaks, continues;
};

static bool never_returns(const struct expr *value) {
  static const char *const library[] = {"abort", "exit", "longjmp", NULL};
  if (value->kind == EXPR_CONVERT || value->kind == EXPR_COMMA)
    return never_returns(value->right ? value->right : value->left);
  if (value->kind == EXPR_BUILTIN)
    return value->builtin == BUILTIN_UNREACHABLE;
  const struct symbol *function = expr_callee(value);
  return function &&
         (function->attributes & ATTRIBUTE_NORETURN || g_strv_contains(library, function->name));
}

static bool can_be(const struct expr *condition, bool truth) {
  return !condition ? truth : !is_number(condition) || is_true(condition) == truth;
}

/* Whether the end of `stmt` is reachable, given whether its start is. */
static bool flows(const struct stmt *stmt, bool is_reached, struct exits *exits) {
  struct exits inner = {0};
  switch (stmt->kind) {
  case STMT_BLOCK:
    for (const struct stmt *item = stmt->body; item; item = item->next)
      is_reached = flows(item, is_reached, exits);
    return is_reached;
  case STMT_IF: {
    bool after_body = flows(stmt->body, is_reached && can_be(stmt->value, true), exits);
    is_reached &= can_be(stmt->value, false);
    return (stmt->otherwise ? flows(stmt->otherwise, is_reached, exits) : is_reached) || after_body;
  }
  case STMT_WHILE:
  case STMT_FOR:
  case STMT_DO: {
    bool is_tested = flows(stmt->body, is_reached, &inner) || inner.continues ||
                     (is_reached && stmt->kind != STMT_DO);
    return inner.breaks || (is_tested && can_be(stmt->value, false));
  }
  case STMT_SWITCH: {
    bool after_body = flows(stmt->body, false, &inner);
    exits->continues |= inner.continues;
    return after_body || inner.breaks || (is_reached && !stmt->label);
  }
  case STMT_BREAK:
  case STMT_CONTINUE:
    *(stmt->kind == STMT_BREAK ? &exits->breaks : &exits->continues) |= is_reached;
    return false;
  case STMT_EXPRESSION:
    return is_reached && !never_returns(stmt->value);
  default:
    return stmt->kind == STMT_LABEL ||
           (is_reached && stmt->kind != STMT_GOTO && stmt->kind != STMT_RETURN);
  }
}

bool can_reach_end(const struct stmt *body) {
  return flows(body, true, &(struct exits){0});
}
