/* Code whose only purpose is to take time: empty counting loops and empty functions.
 *
 * Firmware that never met an optimizer tunes such loops with an oscilloscope, so --legacy gives
 * them the length that TI's unoptimized code has. */
#include "generator.h"

enum {
  /* LAC, ADDK, SACL, ZALS, SUBK with a long constant, and a taken branch. */
  TI_CYCLES_PER_ITERATION = 10,
  /* Entering and leaving TI's full frame, without the call and the return. */
  TI_FRAME_CYCLES = 10,
};

/* Whether `counter KIND bound` stays true until steps of `step` have reached the bound. */
static bool is_approach(enum expr_kind kind, int64_t step) {
  return step > 0 ? kind == EXPR_LESS || kind == EXPR_LESS_EQUAL
                  : kind == EXPR_GREATER || kind == EXPR_GREATER_EQUAL;
}

bool steps_toward_bound(const struct stmt *loop) {
  struct count count = expr_count(loop->step);
  const struct expr *test = loop->value;
  return count.counter && test && is_approach(test->kind, count.step) &&
         test->left->kind == EXPR_LOAD && expr_variable(test->left) == count.counter &&
         type_is_signed(loop->step->type) && loop->step->kind == EXPR_MODIFY &&
         type_is_signed(loop->step->operation_type);
}

/* Calibration */

static bool is_word_bound(const struct expr *bound, const struct symbol *counter) {
  if (bound->has_side_effects || expr_mentions(bound, counter) || !type_is_integer(bound->type))
    return false;
  int64_t lowest = type_is_signed(counter->type) ? INT16_MIN : 0;
  return type_size_words(bound->type) == 1 ||
         (bound->kind == EXPR_INTEGER && bound->integer >= lowest &&
          bound->integer <= lowest + UINT16_MAX);
}

static bool can_calibrate(const struct stmt *loop, struct count count) {
  const struct symbol *counter = count.counter;
  const struct expr *test = loop->value;
  if (!counter || !test || loop->kind == STMT_DO || ABS(count.step) != 1 ||
      counter->storage != STORAGE_AUTOMATIC || counter->type->qualifiers & QUALIFIER_VOLATILE ||
      type_size_words(counter->type) != 1 || type_is_octet(counter->type))
    return false;
  return expr_variable(test) == counter ||
         ((is_approach(test->kind, count.step) || test->kind == EXPR_NOT_EQUAL) &&
          expr_variable(test->left) == counter && is_word_bound(test->right, counter));
}

/* What the counter holds when the loop ends. */
static LLVMValueRef emit_final_count(struct generator *gen, const struct expr *test, int64_t step) {
  if (expr_variable(test))
    return word_constant(gen, 0);
  LLVMValueRef bound =
      LLVMBuildIntCast2(gen->builder, emit_value(gen, test->right), gen->word, false, "");
  bool is_inclusive = test->kind == EXPR_LESS_EQUAL || test->kind == EXPR_GREATER_EQUAL;
  return is_inclusive ? LLVMBuildAdd(gen->builder, bound, word_constant(gen, step), "") : bound;
}

bool emit_calibrated_loop(struct generator *gen, const struct stmt *loop, struct timer timer) {
  struct count count = timer.count;
  if (!can_calibrate(loop, count))
    return false;
  LLVMBasicBlockRef wait = new_block(gen, "wait"), end = new_block(gen, "waited");
  emit_branch(gen, loop->value, wait, end);
  enter_block(gen, wait);
  struct place counter = local_place(gen, count.counter);
  LLVMValueRef first = emit_load(gen, counter);
  LLVMValueRef last = emit_final_count(gen, loop->value, count.step);
  LLVMValueRef iterations = count.step > 0 ? LLVMBuildSub(gen->builder, last, first, "")
                                           : LLVMBuildSub(gen->builder, first, last, "");
  build_machine_op(gen, MACHINE_SPIN, TI_CYCLES_PER_ITERATION + timer.nops, iterations);
  emit_store(gen, counter, last);
  enter_block(gen, end);
  return true;
}

/* Empty functions */

/* Unoptimized, it builds TI's frame and so takes that time by itself. */
void emit_empty_function_delay(struct generator *gen) {
  if (gen->options->optimize)
    build_machine_op(gen, MACHINE_DELAY, TI_FRAME_CYCLES, NULL);
}
