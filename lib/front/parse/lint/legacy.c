/* The warnings of --legacy. Each names a place that counts on there being no optimizer, and says
 * how to spell it so that it does not. */
#include "parse/lint.h"

static bool is_volatile(const struct type *type) {
  return type->qualifiers & QUALIFIER_VOLATILE;
}

/* The lvalue that `expr` reads or writes, unless that is volatile; else NULL. */
static const struct expr *plain_access(const struct expr *expr) {
  bool is_access =
      expr->kind == EXPR_LOAD || expr->kind == EXPR_ASSIGN || expr->kind == EXPR_MODIFY;
  return is_access && !is_volatile(expr->left->type) ? expr->left : NULL;
}

static const struct symbol *static_variable_of(const struct expr *lvalue) {
  const struct expr *root = expr_root(lvalue);
  if (root->kind != EXPR_SYMBOL || root->symbol->storage != STORAGE_STATIC)
    return NULL;
  bool can_change = root->symbol->name && !(root->symbol->type->qualifiers & QUALIFIER_CONST);
  return can_change ? root->symbol : NULL;
}

/* Loops and devices */

static bool warn_if_polled(const struct expr *expr, void *parser) {
  struct parser *p = parser;
  const struct expr *lvalue = plain_access(expr);
  if (!lvalue)
    return false;
  const struct symbol *variable = static_variable_of(lvalue);
  enum expr_kind root = expr_root(lvalue)->kind;
  if (variable)
    WARN(p, WARN_LEGACY, lvalue->token, "loop waits for '%s' to change; declare it volatile",
         variable->name);
  else if (root == EXPR_LOAD)
    WARN(p, WARN_LEGACY, lvalue->token,
         "loop waits for memory to change; make this a pointer to volatile");
  return variable || root == EXPR_LOAD;
}

static bool warn_of_loop(const struct stmt *stmt, void *parser) {
  struct parser *p = parser;
  if (!stmt_is_loop(stmt))
    return false;
  struct timer timer = stmt_timer(stmt);
  if (timer.only_counts && !timer.may_compute)
    WARN(p, WARN_LEGACY, stmt->token,
         "empty loop keeps its unoptimized timing only with --legacy; "
         "use __delay_cycles(n)");
  else if (stmt->value && !stmt->value->has_side_effects && stmt_is_empty(stmt->body) &&
           !(stmt->kind == STMT_FOR && stmt->step))
    expr_search(stmt->value, &(struct search){.on_expr = warn_if_polled, .data = p});
  return false;
}

static bool warn_of_device_access(const struct expr *expr, void *parser) {
  struct parser *p = parser;
  const struct expr *lvalue = plain_access(expr);
  const struct expr *root = lvalue ? expr_root(lvalue) : NULL;
  if (root && root->kind == EXPR_INTEGER)
    WARN(p, WARN_LEGACY, lvalue->token,
         "access to the constant address 0x%04X; make this a pointer to volatile",
         (uint16_t)root->integer);
  return false;
}

static void warn_of_device_pointer(struct parser *p, const struct symbol *symbol) {
  const struct type *type = symbol->type;
  if (type->kind != TYPE_POINTER || is_volatile(type->base) || type->base->kind == TYPE_FUNCTION ||
      !symbol->initializer || symbol->initializer->count != 1 || !symbol->name)
    return;
  const struct expr *value = symbol->initializer->items[0].value;
  if (value->kind == EXPR_INTEGER && value->integer != 0)
    WARN(p, WARN_LEGACY, entity_of(symbol)->token,
         "'%s' points to the constant address 0x%04X; make it a pointer to volatile", symbol->name,
         (uint16_t)value->integer);
}

static void warn_of_function(struct parser *p, const struct function *function) {
  if (function_is_timer(function))
    WARN(p, WARN_LEGACY, entity_of(function->symbol)->token,
         "calls of the empty function '%s' are kept only with --legacy; "
         "for a delay, use __delay_cycles(n)",
         function->symbol->name);
  stmt_search(function->body, &(struct search){warn_of_loop, warn_of_device_access, p});
}

/* Variables shared with handlers, as far as this file shows */

struct usage {
  const struct symbol *handler; /* the first that reaches this function, or uses this variable */
  bool handler_writes, other_reads, other_writes;
};

struct sharing {
  struct usage *usages;         /* by symbol.index */
  const struct symbol *handler; /* under which the function being searched runs, or NULL */
  GQueue reached;               /* of the symbols of functions yet to be searched */
};

static void reach(struct sharing *sharing, const struct symbol *callee) {
  if (!callee || !callee->function || sharing->usages[callee->index].handler)
    return;
  sharing->usages[callee->index].handler = sharing->handler;
  g_queue_push_tail(&sharing->reached, (void *)callee);
}

static bool record_usage(const struct expr *expr, void *data) {
  struct sharing *sharing = data;
  if (sharing->handler)
    reach(sharing, expr_callee(expr));
  const struct expr *lvalue = plain_access(expr);
  const struct symbol *variable = lvalue ? static_variable_of(lvalue) : NULL;
  if (!variable)
    return false;
  struct usage *usage = &sharing->usages[variable->index];
  bool writes = expr->kind != EXPR_LOAD;
  if (sharing->handler) {
    usage->handler = usage->handler ? usage->handler : sharing->handler;
    usage->handler_writes |= writes;
  } else {
    *(writes ? &usage->other_writes : &usage->other_reads) = true;
  }
  return false;
}

static void record_usages(const struct unit *unit, struct sharing *sharing) {
  struct search search = {.on_expr = record_usage, .data = sharing};
  for (unsigned i = 0; i < unit->symbols->len; i++) {
    const struct symbol *symbol = sharing->handler = unit->symbols->pdata[i];
    if (symbol->attributes & ATTRIBUTE_INTERRUPT)
      reach(sharing, symbol);
    while ((symbol = g_queue_pop_head(&sharing->reached)))
      stmt_search(symbol->function->body, &search);
  }
  sharing->handler = NULL;
  for (unsigned i = 0; i < unit->symbols->len; i++) {
    const struct symbol *symbol = unit->symbols->pdata[i];
    if (symbol->function && !sharing->usages[i].handler)
      stmt_search(symbol->function->body, &search);
  }
}

static void warn_if_shared(struct parser *p, const struct symbol *variable,
                           const struct usage *usage) {
  bool others_see = usage->other_reads || !variable->is_defined;
  if (usage->handler && (usage->other_writes || (usage->handler_writes && others_see)))
    WARN(p, WARN_LEGACY, entity_of(variable)->token,
         "'%s' is shared with the handler '%s'; declare it volatile", variable->name,
         usage->handler->name);
}

void check_legacy_hazards(struct parser *p) {
  const struct unit *unit = p->unit;
  g_autofree struct usage *usages = g_new0(struct usage, unit->symbols->len);
  record_usages(unit, &(struct sharing){.usages = usages});
  for (unsigned i = 0; i < unit->symbols->len; i++) {
    const struct symbol *symbol = unit->symbols->pdata[i];
    if (symbol->function) {
      warn_of_function(p, symbol->function);
    } else if (symbol->kind == SYMBOL_VARIABLE) {
      warn_of_device_pointer(p, symbol);
      warn_if_shared(p, symbol, &usages[i]);
    }
  }
}
