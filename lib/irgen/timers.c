/* Code whose only purpose is to take time: empty counting loops and empty functions.
 *
 * Firmware that never met an optimizer tunes such loops with an oscilloscope, so --legacy gives
 * them the length that TI's unoptimized code has. */
#include "generator.h"

enum {
  /* LAC, ADDK, SACL, ZALS, SUBK with a long constant, and a taken branch. */
  TI_CYCLES_PER_TURN = 10,
  /* Entering and leaving TI's full frame, without the call and the return. */
  TI_FRAME_CYCLES = 10,
};

/* The variable whose value `expr` is, or NULL. */
static const struct symbol *variable_read(const struct expr *expr) {
  expr = without_conversions(expr);
  return expr->kind == EXPR_LOAD && expr->left->kind == EXPR_SYMBOL ? expr->left->symbol : NULL;
}

/* A constant added to an integer variable. */
struct count {
  const struct symbol *counter; /* NULL if there is no such thing */
  int64_t step;
};

/* Understands i++, i -= 2 and i = i + 1. */
static struct count count_of(const struct expr *expr) {
  if ((expr->kind != EXPR_MODIFY && expr->kind != EXPR_ASSIGN) || expr->left->kind != EXPR_SYMBOL ||
      !type_is_integer(expr->type))
    return (struct count){0};
  const struct symbol *counter = expr->left->symbol;
  const struct expr *sum = expr->kind == EXPR_MODIFY ? expr : without_conversions(expr->right);
  enum expr_kind operation = expr->kind == EXPR_MODIFY ? expr->operation : sum->kind;
  if ((operation != EXPR_ADD && operation != EXPR_SUBTRACT) || sum->right->kind != EXPR_INTEGER ||
      (sum != expr && variable_read(sum->left) != counter))
    return (struct count){0};
  int32_t amount = (int32_t)sum->right->integer;
  return (struct count){counter, operation == EXPR_ADD ? amount : -(int64_t)amount};
}

/* Empty loops */

struct loop_survey {
  const struct stmt *loop;
  struct count count;
  const struct expr *update;
};

static bool statement_does_work(const struct stmt *stmt, void *data) {
  const struct loop_survey *survey = data;
  return stmt != survey->loop && stmt->kind != STMT_BLOCK && stmt->kind != STMT_EXPRESSION &&
         stmt->kind != STMT_CONTINUE && !is_empty_statement(stmt);
}

/* Anything but one count is work. */
static bool expression_does_work(const struct expr *expr, void *data) {
  struct loop_survey *survey = data;
  if (expr->kind != EXPR_MODIFY && expr->kind != EXPR_ASSIGN)
    return expr->kind == EXPR_CALL || expr->kind == EXPR_BUILTIN || expr->kind == EXPR_STATEMENTS;
  if (survey->update)
    return true;
  survey->update = expr;
  survey->count = count_of(expr);
  return !survey->count.counter;
}

static bool is_variable(const struct expr *expr, void *variable) {
  return expr->kind == EXPR_SYMBOL && expr->symbol == variable;
}

static bool mentions(const struct expr *expr, const struct symbol *variable) {
  return search_expr(expr, &(struct search){.on_expr = is_variable, .data = (void *)variable});
}

static bool is_indexed_by(const struct expr *expr, void *counter) {
  return expr->kind == EXPR_DEREFERENCE && mentions(expr, counter);
}

/* Searches (`for (n = 0; s[n]; n++);`) and remainders (`while (n > 9) n -= 10;`) are not timers. */
static struct loop_survey survey_empty_loop(const struct stmt *loop) {
  struct loop_survey survey = {.loop = loop};
  if (search_stmt(loop, &(struct search){statement_does_work, expression_does_work, &survey}) ||
      !survey.update || !mentions(loop->value, survey.count.counter))
    return (struct loop_survey){0};
  struct search indexing = {.on_expr = is_indexed_by, .data = (void *)survey.count.counter};
  bool is_for_step = loop->kind == STMT_FOR && survey.update == loop->step;
  if (search_stmt(loop, &indexing) || (!is_for_step && ABS(survey.count.step) != 1))
    return (struct loop_survey){0};
  return survey;
}

const struct symbol *empty_loop_counter(const struct stmt *loop) {
  return survey_empty_loop(loop).count.counter;
}

/* Whether `counter KIND bound` stays true until steps of `step` have reached the bound. */
static bool is_approach(enum expr_kind kind, int64_t step) {
  return step > 0 ? kind == EXPR_LESS || kind == EXPR_LESS_EQUAL
                  : kind == EXPR_GREATER || kind == EXPR_GREATER_EQUAL;
}

bool steps_toward_bound(const struct stmt *loop) {
  struct count count = count_of(loop->step);
  const struct expr *test = loop->value;
  return count.counter && test && is_approach(test->kind, count.step) &&
         test->left->kind == EXPR_LOAD && variable_read(test->left) == count.counter &&
         type_is_signed(loop->step->type) && loop->step->kind == EXPR_MODIFY &&
         type_is_signed(loop->step->operation_type);
}

/* Calibration */

static bool is_word_bound(const struct expr *bound, const struct symbol *counter) {
  if (bound->has_side_effects || mentions(bound, counter) || !type_is_integer(bound->type))
    return false;
  int64_t lowest = type_is_signed(counter->type) ? INT16_MIN : 0;
  return type_size_words(bound->type) == 1 ||
         (bound->kind == EXPR_INTEGER && bound->integer >= lowest &&
          bound->integer <= lowest + UINT16_MAX);
}

static bool can_calibrate(const struct stmt *loop, struct count count) {
  const struct symbol *counter = count.counter;
  const struct expr *test = loop->value;
  if (loop->kind == STMT_DO || ABS(count.step) != 1 || counter->storage != STORAGE_AUTOMATIC ||
      counter->type->qualifiers & QUALIFIER_VOLATILE || type_size_words(counter->type) != 1)
    return false;
  return variable_read(test) == counter ||
         ((is_approach(test->kind, count.step) || test->kind == EXPR_NOT_EQUAL) &&
          variable_read(test->left) == counter && is_word_bound(test->right, counter));
}

/* What the counter holds when the loop ends. */
static LLVMValueRef emit_final_count(struct generator *gen, const struct expr *test, int64_t step) {
  if (variable_read(test))
    return word_constant(gen, 0);
  LLVMValueRef bound =
      LLVMBuildIntCast2(gen->builder, emit_value(gen, test->right), gen->word, false, "");
  bool is_inclusive = test->kind == EXPR_LESS_EQUAL || test->kind == EXPR_GREATER_EQUAL;
  return is_inclusive ? LLVMBuildAdd(gen->builder, bound, word_constant(gen, step), "") : bound;
}

bool emit_calibrated_loop(struct generator *gen, const struct stmt *loop) {
  struct count count = survey_empty_loop(loop).count;
  if (!can_calibrate(loop, count))
    return false;
  LLVMBasicBlockRef wait = new_block(gen, "wait"), end = new_block(gen, "waited");
  emit_branch(gen, loop->value, wait, end);
  enter_block(gen, wait);
  struct place counter = local_place(gen, count.counter);
  LLVMValueRef first = emit_load(gen, counter);
  LLVMValueRef last = emit_final_count(gen, loop->value, count.step);
  LLVMValueRef turns = count.step > 0 ? LLVMBuildSub(gen->builder, last, first, "")
                                      : LLVMBuildSub(gen->builder, first, last, "");
  build_machine_op(gen, MACHINE_SPIN, TI_CYCLES_PER_TURN, turns);
  emit_store(gen, counter, last);
  enter_block(gen, end);
  return true;
}

/* Empty functions */

bool is_empty_function(const struct function *function) {
  unsigned never_a_delay = ATTRIBUTE_INTERRUPT | ATTRIBUTE_RESET | ATTRIBUTE_INLINE |
                           ATTRIBUTE_ALWAYS_INLINE | ATTRIBUTE_WEAK;
  return !(function->symbol->attributes & never_a_delay) && !is_main(function->symbol) &&
         is_empty_statement(function->body);
}

/* Unoptimized, it builds TI's frame and so takes that time by itself. */
void emit_empty_function_delay(struct generator *gen) {
  if (gen->options->optimize)
    build_machine_op(gen, MACHINE_DELAY, TI_FRAME_CYCLES, NULL);
}
