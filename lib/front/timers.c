/* Recognizes the loops and functions that firmware runs only for the time that they take.
 *
 * A timer steps counters by constants, compares them, and may run NOPs. A counter is any scalar
 * lvalue. One that is used in another way, as an index or in a mask, makes the loop a search. */
#include "c2xx/ast_query.h"

#include "c2xx/each.h"
#include "c2xx/inline_asm.h"

/* Whether they name the same object. Only the usual ways to spell one are compared. */
static bool is_same(const struct expr *a, const struct expr *b) {
  if (a->kind != b->kind)
    return false;
  switch (a->kind) {
  case EXPR_SYMBOL:
    return a->symbol == b->symbol;
  case EXPR_INTEGER:
    return a->integer == b->integer;
  case EXPR_MEMBER:
    return a->member == b->member && is_same(a->left, b->left);
  case EXPR_POINTER_ADD:
    return is_same(a->left, b->left) && is_same(a->right, b->right);
  case EXPR_DEREFERENCE:
  case EXPR_LOAD:
  case EXPR_ADDRESS:
  case EXPR_CONVERT:
    return is_same(a->left, b->left);
  default:
    return false;
  }
}

static bool is_value_of(const struct expr *expr, const struct expr *lvalue) {
  expr = expr_unconverted(expr);
  return expr->kind == EXPR_LOAD && is_same(expr->left, lvalue);
}

static bool is_assignment(const struct expr *expr) {
  return expr->kind == EXPR_MODIFY || expr->kind == EXPR_ASSIGN;
}

struct count expr_count(const struct expr *expr) {
  if (!is_assignment(expr) || !type_is_scalar(expr->type))
    return (struct count){0};
  const struct expr *sum = expr->kind == EXPR_MODIFY ? expr : expr_unconverted(expr->right);
  enum expr_kind operation = expr->kind == EXPR_MODIFY ? expr->operation : sum->kind;
  bool adds = operation == EXPR_ADD || operation == EXPR_POINTER_ADD;
  if ((!adds && operation != EXPR_SUBTRACT && operation != EXPR_POINTER_SUBTRACT) ||
      (sum->right->kind != EXPR_INTEGER && sum->right->kind != EXPR_FLOAT) ||
      (sum != expr && !is_value_of(sum->left, expr->left)))
    return (struct count){0};
  struct count count = {.lvalue = expr->left};
  if (expr->left->kind == EXPR_SYMBOL && type_is_integer(expr->type) &&
      sum->right->kind == EXPR_INTEGER) {
    int32_t amount = (int32_t)sum->right->integer;
    count.counter = expr->left->symbol;
    count.step = adds ? amount : -(int64_t)amount;
  }
  return count;
}

struct survey {
  const struct stmt *loop;
  GPtrArray *updates; /* the expressions that count */
  bool has_filler, has_jump, is_tested;
  unsigned nops;
};

static bool is_more_than_local_arithmetic(const struct expr *expr, G_GNUC_UNUSED void *data) {
  return expr->has_side_effects || expr->kind == EXPR_DEREFERENCE ||
         (expr->kind == EXPR_SYMBOL && expr->symbol->storage != STORAGE_AUTOMATIC);
}

/* `i = i` or `dummy++`, which people add to keep a compiler from dropping the loop. */
static bool is_filler(const struct expr *expr) {
  if (!is_assignment(expr) || expr->left->kind != EXPR_SYMBOL)
    return false;
  const struct symbol *variable = expr->left->symbol;
  bool stays = expr->kind == EXPR_ASSIGN && expr->right->kind == EXPR_LOAD &&
               expr_variable(expr->right) == variable;
  return (variable->is_only_set || stays) &&
         !expr_search(expr->right, &(struct search){.on_expr = is_more_than_local_arithmetic});
}

/* A value that is read and dropped is work: the read may clear a flag or empty a queue. */
static bool is_idle(const struct expr *discarded) {
  discarded = expr_unconverted(discarded);
  if (discarded->kind == EXPR_COMMA)
    return is_idle(discarded->left) && is_idle(discarded->right);
  return discarded->kind == EXPR_INTEGER || expr_count(discarded).lvalue || is_filler(discarded);
}

static bool is_jump(const struct stmt *stmt) {
  return stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE || stmt->kind == STMT_GOTO ||
         (stmt->kind == STMT_RETURN && !stmt->value);
}

static bool does_more_than_jump(const struct stmt *stmt, G_GNUC_UNUSED void *data) {
  return stmt->kind != STMT_BLOCK && !is_jump(stmt);
}

static bool is_asm_work(struct survey *survey, const char *text) {
  struct asm_summary summary = inline_asm_summarize(text);
  survey->nops += summary.nops;
  survey->has_filler |= summary.statements > summary.nops;
  return !summary.only_waits;
}

static bool statement_does_work(const struct stmt *stmt, void *data) {
  struct survey *survey = data;
  const struct search branching = {.on_stmt = does_more_than_jump};
  if (stmt == survey->loop)
    return stmt->kind == STMT_FOR && stmt->step && !is_idle(stmt->step);
  survey->has_jump |= stmt->kind == STMT_IF || is_jump(stmt);
  switch (stmt->kind) {
  case STMT_EXPRESSION:
    return !is_idle(stmt->value);
  case STMT_IF:
    return stmt_search(stmt->body, &branching) || stmt_search(stmt->otherwise, &branching);
  case STMT_ASM:
    return is_asm_work(survey, stmt->text);
  default:
    return does_more_than_jump(stmt, NULL) && !stmt_is_empty(stmt);
  }
}

static bool expression_does_work(const struct expr *expr, void *data) {
  struct survey *survey = data;
  if (!is_assignment(expr))
    return expr->kind == EXPR_CALL || expr->kind == EXPR_BUILTIN || expr->kind == EXPR_STATEMENTS;
  if (is_filler(expr)) {
    survey->has_filler = true;
    return false;
  }
  g_ptr_array_add(survey->updates, (void *)expr);
  return !expr_count(expr).lvalue;
}

static bool is_counter(const struct expr *expr, void *data) {
  const struct survey *survey = data;
  FOR_EACH (const struct expr, update, survey->updates) {
    if (is_same(expr, update->left))
      return true;
  }
  return false;
}

static bool mentions_counter(struct survey *survey, const struct expr *expr) {
  return expr_search(expr, &(struct search){.on_expr = is_counter, .data = survey});
}

static bool only_compares(struct survey *survey, const struct expr *test) {
  test = expr_unconverted(test);
  if (operation_is_comparison(test->kind) || test->kind == EXPR_LOGICAL_AND ||
      test->kind == EXPR_LOGICAL_OR)
    return only_compares(survey, test->left) && only_compares(survey, test->right);
  if (test->kind == EXPR_NOT)
    return only_compares(survey, test->left);
  bool counts = is_assignment(test) || (test->kind == EXPR_LOAD && is_counter(test->left, survey));
  survey->is_tested |= counts;
  return counts || !mentions_counter(survey, test);
}

static bool searches(const struct stmt *stmt, void *survey) {
  return (stmt_is_loop(stmt) || stmt->kind == STMT_IF) && stmt->value &&
         !only_compares(survey, stmt->value);
}

static bool indexes_by_counter(const struct expr *expr, void *survey) {
  return expr->kind == EXPR_DEREFERENCE && mentions_counter(survey, expr->left);
}

struct timer stmt_timer(const struct stmt *loop) {
  g_autoptr(GPtrArray) updates = g_ptr_array_new();
  struct survey survey = {.loop = loop, .updates = updates};
  if (stmt_search(loop, &(struct search){statement_does_work, expression_does_work, &survey}) ||
      stmt_search(loop, &(struct search){searches, indexes_by_counter, &survey}) ||
      !survey.is_tested || !updates->len)
    return (struct timer){0};
  struct count count = expr_count(updates->pdata[0]);
  bool is_plain = updates->len == 1 && !survey.has_filler && !survey.has_jump;
  bool has_step = loop->kind == STMT_FOR && loop->step;
  return (struct timer){.only_counts = true,
                        .may_compute = !has_step && !survey.nops && ABS(count.step) > 1,
                        .count = is_plain ? count : (struct count){0},
                        .nops = survey.nops};
}

bool function_is_timer(const struct function *function) {
  unsigned never_a_delay = ATTRIBUTE_INTERRUPT | ATTRIBUTE_RESET | ATTRIBUTE_INLINE |
                           ATTRIBUTE_ALWAYS_INLINE | ATTRIBUTE_WEAK;
  return !(function->symbol->attributes & never_a_delay) && !symbol_is_main(function->symbol) &&
         stmt_is_empty(function->body);
}
