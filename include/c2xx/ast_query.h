/* Questions about the typed tree, which both the front end's warnings and irgen ask. */
#ifndef C2XX_AST_QUERY_H
#define C2XX_AST_QUERY_H

#include "c2xx/ast.h"

/* A search calls these, where not NULL, on each node until one returns true. */
struct search {
  bool (*on_stmt)(const struct stmt *stmt, void *data);
  bool (*on_expr)(const struct expr *expr, void *data);
  void *data;
};

/* Either root may be NULL. The statements after `stmt` are not searched. */
bool stmt_search(const struct stmt *stmt, const struct search *search);
bool expr_search(const struct expr *expr, const struct search *search);

bool symbol_is_main(const struct symbol *function);
bool stmt_is_loop(const struct stmt *stmt);
bool stmt_is_empty(const struct stmt *stmt);
bool operation_is_shift(enum expr_kind operation);
bool operation_is_comparison(enum expr_kind operation);
bool expr_mentions(const struct expr *expr, const struct symbol *variable);
const struct expr *expr_unconverted(const struct expr *expr);
/* The variable whose value `expr` is, perhaps converted, or NULL. */
const struct symbol *expr_variable(const struct expr *expr);
/* What an lvalue is part of: an EXPR_SYMBOL, or else the pointer that it is reached through. */
const struct expr *expr_root(const struct expr *lvalue);
/* The function that an EXPR_CALL names. NULL for any other call or expression. */
const struct symbol *expr_callee(const struct expr *expr);

/* Code whose only purpose is to take time */

/* A constant added to a scalar. */
struct count {
  const struct expr *lvalue;    /* NULL if there is no such thing */
  const struct symbol *counter; /* if that is an integer variable */
  int64_t step;                 /* of `counter` */
};

struct timer {
  bool only_counts;
  bool may_compute;   /* it has the shape of a remainder: while (n > 9) n -= 10; */
  struct count count; /* if an iteration is only that, the test and the NOPs */
  unsigned nops;
};

/* Understands i++, i -= 2 and i = i + 1. */
struct count expr_count(const struct expr *expr);
struct timer stmt_timer(const struct stmt *loop);
/* Whether the function is empty, and of a kind that is called to wait. */
bool function_is_timer(const struct function *function);

#endif
