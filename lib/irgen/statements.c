/* Statements as basic blocks.
 *
 * There is always a current block. After a jump it is one that nothing reaches, which is pruned
 * afterwards. Blocks are laid out in the order in which they are entered. */
#include "generator.h"

/* A longer range of cases is tested with one comparison. */
enum { MAX_LISTED_RANGE = 64 };

LLVMBasicBlockRef new_block(struct generator *gen, const char *name) {
  return LLVMAppendBasicBlockInContext(gen->context, gen->frame.value, name);
}

void enter_block(struct generator *gen, LLVMBasicBlockRef block) {
  LLVMBasicBlockRef current = LLVMGetInsertBlock(gen->builder);
  if (!LLVMGetBasicBlockTerminator(current))
    LLVMBuildBr(gen->builder, block);
  LLVMMoveBasicBlockAfter(block, current);
  LLVMPositionBuilderAtEnd(gen->builder, block);
}

static void jump(struct generator *gen, LLVMBasicBlockRef target) {
  LLVMBuildBr(gen->builder, target);
  enter_block(gen, new_block(gen, "dead"));
}

static LLVMBasicBlockRef label_block(struct generator *gen, const struct label *label) {
  LLVMBasicBlockRef *block = &gen->frame.labels[label->index];
  if (!*block)
    *block = new_block(gen, label->name ? label->name : "case");
  return *block;
}

static void emit_if(struct generator *gen, const struct stmt *stmt) {
  LLVMBasicBlockRef then = new_block(gen, "then"), end = new_block(gen, "endif");
  LLVMBasicBlockRef otherwise = stmt->otherwise ? new_block(gen, "else") : end;
  emit_branch(gen, stmt->value, then, otherwise);
  enter_block(gen, then);
  emit_statements(gen, stmt->body);
  if (stmt->otherwise) {
    LLVMBuildBr(gen->builder, end);
    enter_block(gen, otherwise);
    emit_statements(gen, stmt->otherwise);
  }
  enter_block(gen, end);
}

/* Loops */

static void emit_body(struct generator *gen, const struct stmt *body, LLVMBasicBlockRef on_break,
                      LLVMBasicBlockRef on_continue) {
  struct frame *frame = &gen->frame;
  LLVMBasicBlockRef outer_break = frame->on_break, outer_continue = frame->on_continue;
  frame->on_break = on_break;
  frame->on_continue = on_continue;
  emit_statements(gen, body);
  frame->on_break = outer_break;
  frame->on_continue = outer_continue;
}

static void emit_test(struct generator *gen, const struct stmt *loop, LLVMBasicBlockRef end) {
  if (!loop->value)
    return;
  LLVMBasicBlockRef again = new_block(gen, "again");
  debug_set_location(gen, loop->value->where);
  emit_branch(gen, loop->value, again, end);
  enter_block(gen, again);
}

static void emit_step(struct generator *gen, const struct stmt *loop) {
  if (loop->kind != STMT_FOR || !loop->step)
    return;
  debug_set_location(gen, loop->step->where);
  if (!gen->options->legacy && steps_toward_bound(loop))
    gen->frame.safe_step = loop->step;
  emit_effects(gen, loop->step);
}

/* The loop has to stay one, for the linker to find its bound there. */
static void state_bound(LLVMValueRef closing, const struct stmt *loop) {
  static const char *const no_idioms[] = {"no-builtin-memset", "no-builtin-memcpy",
                                          "no-builtin-memmove"};
  g_autofree char *text = g_strdup_printf("%u %s", loop->most_iterations,
                                          loop->kind == STMT_DO                          ? "after"
                                          : loop->value && loop->value->has_side_effects ? "impure"
                                                                                         : "pure");
  LLVMContextRef context = ir_context(closing);
  ir_add_loop_property(
      closing, IR_HINT_MOST_ITERATIONS,
      LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, text, strlen(text))));
  if (!ir_has_unrolling(closing))
    ir_set_unrolling(closing, IR_NEVER_UNROLL);
  for (size_t i = 0; i < G_N_ELEMENTS(no_idioms); i++)
    ir_add_tag(LLVMGetBasicBlockParent(LLVMGetInstructionParent(closing)), no_idioms[i], "");
}

static void emit_iterations(struct generator *gen, const struct stmt *loop, bool is_timer) {
  LLVMBasicBlockRef top = new_block(gen, "loop"), next = new_block(gen, "next");
  LLVMBasicBlockRef end = new_block(gen, "endloop");
  enter_block(gen, top);
  if (loop->kind != STMT_DO)
    emit_test(gen, loop, end);
  if (is_timer)
    ir_build_timer_mark(gen->builder);
  emit_body(gen, loop->body, end, next);
  enter_block(gen, next);
  emit_step(gen, loop);
  if (loop->kind == STMT_DO)
    emit_test(gen, loop, end);
  LLVMValueRef closing = LLVMBuildBr(gen->builder, top);
  if (is_timer || loop->unroll)
    ir_set_unrolling(closing, is_timer ? IR_NEVER_UNROLL : loop->unroll);
  if (loop->unroll)
    ir_add_loop_property(closing, IR_UNROLLED_AS_ASKED, NULL);
  if (loop->most_iterations)
    state_bound(closing, loop);
  enter_block(gen, end);
}

/* A loop that only counts is a timer, and stays. Under --legacy it also keeps its length: exactly
 * if its iterations are known, else nearly, by counting in memory as TI's code does. */
static void emit_loop(struct generator *gen, const struct stmt *loop) {
  struct timer timer = stmt_timer(loop);
  bool keeps_time = timer.only_counts && gen->options->legacy;
  if (keeps_time && emit_calibrated_loop(gen, loop, timer))
    return;
  gen->frame.is_in_timer = keeps_time;
  emit_iterations(gen, loop, timer.only_counts);
  gen->frame.is_in_timer = false;
}

/* Switches */

static uint64_t case_span(const struct switch_case *range) {
  return (uint64_t)range->high - (uint64_t)range->low;
}

static void test_long_range(struct generator *gen, LLVMValueRef value,
                            const struct switch_case *range) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMBasicBlockRef outside = new_block(gen, "outside");
  LLVMValueRef offset = LLVMBuildSub(gen->builder, value, LLVMConstInt(type, range->low, true), "");
  LLVMValueRef inside = LLVMBuildICmp(gen->builder, LLVMIntULE, offset,
                                      LLVMConstInt(type, case_span(range), false), "");
  LLVMBuildCondBr(gen->builder, inside, label_block(gen, range->label), outside);
  enter_block(gen, outside);
}

static void list_range(struct generator *gen, LLVMValueRef dispatch,
                       const struct switch_case *range) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(dispatch, 0));
  for (uint64_t i = 0; i <= case_span(range); i++)
    LLVMAddCase(dispatch, LLVMConstInt(type, (uint64_t)range->low + i, true),
                label_block(gen, range->label));
}

static void emit_switch(struct generator *gen, const struct stmt *stmt) {
  LLVMValueRef value = emit_value(gen, stmt->value);
  LLVMBasicBlockRef end = new_block(gen, "endswitch");
  for (unsigned i = 0; i < stmt->case_count; i++)
    if (case_span(&stmt->cases[i]) >= MAX_LISTED_RANGE)
      test_long_range(gen, value, &stmt->cases[i]);
  LLVMValueRef dispatch = LLVMBuildSwitch(
      gen->builder, value, stmt->label ? label_block(gen, stmt->label) : end, stmt->case_count);
  for (unsigned i = 0; i < stmt->case_count; i++)
    if (case_span(&stmt->cases[i]) < MAX_LISTED_RANGE)
      list_range(gen, dispatch, &stmt->cases[i]);
  enter_block(gen, new_block(gen, "dead"));
  emit_body(gen, stmt->body, end, gen->frame.on_continue);
  enter_block(gen, end);
}

/* A struct is built apart and then copied: the caller may want none, or be passing the destination
 * as an argument too. */
static void return_record(struct generator *gen, const struct expr *value) {
  struct place from = emit_record(gen, value);
  struct place to = {.type = value->type, .address = LLVMGetParam(gen->frame.value, 0)};
  LLVMBasicBlockRef wanted = new_block(gen, "wanted");
  LLVMBuildCondBr(gen->builder, LLVMBuildIsNull(gen->builder, to.address, ""), gen->frame.exit,
                  wanted);
  enter_block(gen, wanted);
  emit_copy(gen, to, from, type_size_words(value->type));
}

static void emit_return(struct generator *gen, const struct expr *value) {
  const struct type *type = gen->frame.function->symbol->type->base;
  if (value && type_is_record(type))
    return_record(gen, value);
  else if (value && gen->frame.result)
    emit_into(gen, (struct place){.type = type, .address = gen->frame.result}, value);
  else if (value)
    emit_effects(gen, value);
  jump(gen, gen->frame.exit);
}

static void emit_statement(struct generator *gen, const struct stmt *stmt) {
  switch (stmt->kind) {
  case STMT_BLOCK:
    debug_enter_block(gen, stmt);
    emit_statements(gen, stmt->body);
    break;
  case STMT_EXPRESSION:
    emit_effects(gen, stmt->value);
    break;
  case STMT_DECLARATION:
    emit_initializer(gen, stmt->symbol);
    break;
  case STMT_IF:
    emit_if(gen, stmt);
    break;
  case STMT_WHILE:
  case STMT_DO:
  case STMT_FOR:
    emit_loop(gen, stmt);
    break;
  case STMT_SWITCH:
    emit_switch(gen, stmt);
    break;
  case STMT_LABEL:
    enter_block(gen, label_block(gen, stmt->label));
    break;
  case STMT_GOTO:
    jump(gen, label_block(gen, stmt->label));
    break;
  case STMT_BREAK:
    jump(gen, gen->frame.on_break);
    break;
  case STMT_CONTINUE:
    jump(gen, gen->frame.on_continue);
    break;
  case STMT_RETURN:
    emit_return(gen, stmt->value);
    break;
  case STMT_ASM:
    g_assert_not_reached();
  }
}

void emit_statements(struct generator *gen, const struct stmt *first) {
  for (const struct stmt *stmt = first; stmt; stmt = stmt->next) {
    if (stmt->kind != STMT_BLOCK)
      debug_set_location(gen, stmt->where);
    if (starts_asm(stmt))
      stmt = emit_asm(gen, stmt);
    else
      emit_statement(gen, stmt);
  }
}
