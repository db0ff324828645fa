/* Recognizes the loops and functions that firmware runs only for the time that they take. */
#include "c2xx/ast_query.h"

struct count expr_count(const struct expr *expr) {
  if ((expr->kind != EXPR_MODIFY && expr->kind != EXPR_ASSIGN) || expr->left->kind != EXPR_SYMBOL ||
      !type_is_integer(expr->type))
    return (struct count){0};
  const struct symbol *counter = expr->left->symbol;
  const struct expr *sum = expr->kind == EXPR_MODIFY ? expr : expr_unconverted(expr->right);
  enum expr_kind operation = expr->kind == EXPR_MODIFY ? expr->operation : sum->kind;
  if ((operation != EXPR_ADD && operation != EXPR_SUBTRACT) || sum->right->kind != EXPR_INTEGER ||
      (sum != expr && expr_variable(sum->left) != counter))
    return (struct count){0};
  int32_t amount = (int32_t)sum->right->integer;
  return (struct count){.counter = counter,
                        .step = operation == EXPR_ADD ? amount : -(int64_t)amount};
}

struct loop_survey {
  const struct stmt *loop;
  struct count count;
  const struct expr *update;
  bool has_filler;
};

static bool is_more_than_local_arithmetic(const struct expr *expr, G_GNUC_UNUSED void *data) {
  return expr->has_side_effects || expr->kind == EXPR_DEREFERENCE ||
         (expr->kind == EXPR_SYMBOL && expr->symbol->storage != STORAGE_AUTOMATIC);
}

/* `i = i` or `dummy++`, which people add to keep a compiler from dropping the loop. */
static bool is_filler(const struct expr *expr) {
  if ((expr->kind != EXPR_MODIFY && expr->kind != EXPR_ASSIGN) || expr->left->kind != EXPR_SYMBOL)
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
  return discarded->kind == EXPR_INTEGER || expr_count(discarded).counter || is_filler(discarded);
}

static bool statement_does_work(const struct stmt *stmt, void *data) {
  const struct loop_survey *survey = data;
  if (stmt == survey->loop)
    return stmt->kind == STMT_FOR && stmt->step && !is_idle(stmt->step);
  if (stmt->kind == STMT_EXPRESSION)
    return !is_idle(stmt->value);
  return stmt->kind != STMT_BLOCK && stmt->kind != STMT_CONTINUE && !stmt_is_empty(stmt);
}

/* Anything but one count is work. */
static bool expression_does_work(const struct expr *expr, void *data) {
  struct loop_survey *survey = data;
  if (expr->kind != EXPR_MODIFY && expr->kind != EXPR_ASSIGN)
    return expr->kind == EXPR_CALL || expr->kind == EXPR_BUILTIN || expr->kind == EXPR_STATEMENTS;
  if (is_filler(expr)) {
    survey->has_filler = true;
    return false;
  }
  if (survey->update)
    return true;
  survey->update = expr;
  survey->count = expr_count(expr);
  return !survey->count.counter;
}

static bool is_indexed_by(const struct expr *expr, void *counter) {
  return expr->kind == EXPR_DEREFERENCE && expr_mentions(expr, counter);
}

/* Searches (`for (n = 0; s[n]; n++);`) and remainders (`while (n > 9) n -= 10;`) are not timers. */
struct count stmt_timer_count(const struct stmt *loop) {
  struct loop_survey survey = {.loop = loop};
  if (stmt_search(loop, &(struct search){statement_does_work, expression_does_work, &survey}) ||
      !survey.update || !expr_mentions(loop->value, survey.count.counter))
    return (struct count){0};
  struct search indexing = {.on_expr = is_indexed_by, .data = (void *)survey.count.counter};
  bool is_for_step = loop->kind == STMT_FOR && survey.update == loop->step;
  if (stmt_search(loop, &indexing) || (!is_for_step && ABS(survey.count.step) != 1))
    return (struct count){0};
  survey.count.has_filler = survey.has_filler;
  return survey.count;
}

bool function_is_timer(const struct function *function) {
  unsigned never_a_delay = ATTRIBUTE_INTERRUPT | ATTRIBUTE_RESET | ATTRIBUTE_INLINE |
                           ATTRIBUTE_ALWAYS_INLINE | ATTRIBUTE_WEAK;
  return !(function->symbol->attributes & never_a_delay) && !symbol_is_main(function->symbol) &&
         stmt_is_empty(function->body);
}
