/* Calls: of functions, of the user's assembly, and of the operations that IR has no word for. */
#include "generator.h"

#include "c2xx/inline_asm.h"

enum { ACCUMULATOR_WORDS = 2 };

/* The call itself copies a struct, from data memory and after all arguments are evaluated. */
static LLVMValueRef emit_argument(struct generator *gen, const struct expr *argument,
                                  bool effects_follow) {
  if (!type_is_record(argument->type))
    return emit_value(gen, argument);
  struct place place = emit_record(gen, argument);
  bool is_temporary = argument->kind == EXPR_CALL;
  if (is_temporary || (!effects_follow && place.access != ACCESS_VOLATILE &&
                       LLVMTypeOf(place.address) == gen->pointer))
    return place.address;
  struct place copy = temporary_place(gen, argument->type);
  emit_copy(gen, copy, place, type_size_words(argument->type));
  return copy.address;
}

/* From right to left, the order in which TI's compiler pushes them and old code expects. */
static void emit_arguments(struct generator *gen, const struct expr *call, LLVMValueRef *values) {
  unsigned last_effect = 0;
  while (last_effect < call->argument_count && !call->arguments[last_effect]->has_side_effects)
    last_effect++;
  for (unsigned i = call->argument_count; i-- > 0;)
    values[i] = emit_argument(gen, call->arguments[i], last_effect < i);
}

/* The runtime's printf has no code for floats unless some file could be passing it one. */
static void mark_float_arguments(LLVMValueRef result, const struct expr *call) {
  for (unsigned i = call->left->type->base->parameter_count; i < call->argument_count; i++)
    if (type_is_floating(call->arguments[i]->type))
      ir_add_tag(result, IR_HINT_PASSES_FLOAT, "");
}

LLVMValueRef emit_call(struct generator *gen, const struct expr *call, LLVMValueRef destination) {
  struct signature signature = signature_of_call(gen, call);
  unsigned hidden = type_is_record(call->type) ? 1 : 0;
  LLVMValueRef *arguments = ARENA_ARRAY(gen->arena, LLVMValueRef, call->argument_count + 1);
  arguments[0] = destination;
  LLVMValueRef callee = emit_value(gen, call->left);
  emit_arguments(gen, call, arguments + hidden);
  LLVMValueRef result = LLVMBuildCall2(gen->builder, signature_type(gen, &signature), callee,
                                       arguments, hidden + call->argument_count, "");
  signature_annotate(gen, &signature, result);
  mark_float_arguments(result, call);
  ir_add_flag(result, "nounwind");
  return call->type->kind == TYPE_VOID ? NULL : result;
}

static LLVMValueRef build_asm(struct generator *gen, const char *text, const char *constraints,
                              LLVMTypeRef result, LLVMValueRef operand) {
  unsigned count = operand ? 1 : 0;
  result = result ? result : LLVMVoidTypeInContext(gen->context);
  LLVMTypeRef type = LLVMFunctionType(result, &gen->word, count, false);
  LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
                                       true, false, LLVMInlineAsmDialectATT, false);
  LLVMValueRef call = LLVMBuildCall2(gen->builder, type, code, &operand, count, "");
  ir_add_flag(call, "nounwind");
  return call;
}

/* Whether `stmt` is nothing but asm() statements, braces and a macro's `do ... while (0)`. An empty
 * statement is. */
static bool is_all_asm(const struct stmt *stmt) {
  bool runs_once =
      stmt->kind == STMT_DO && stmt->value->kind == EXPR_INTEGER && !stmt->value->integer;
  if (stmt->kind != STMT_BLOCK && !runs_once)
    return stmt->kind == STMT_ASM;
  for (const struct stmt *inner = stmt->body; inner; inner = inner->next)
    if (!is_all_asm(inner))
      return false;
  return true;
}

static bool is_asm(const struct stmt *stmt, G_GNUC_UNUSED void *data) {
  return stmt->kind == STMT_ASM;
}

bool starts_asm(const struct stmt *stmt) {
  return is_all_asm(stmt) && stmt_search(stmt, &(struct search){.on_stmt = is_asm});
}

static bool append_asm_text(const struct stmt *stmt, void *text) {
  if (stmt->kind == STMT_ASM && *stmt->text)
    g_string_append_printf(text, "%s%s", ((GString *)text)->len ? "\n" : "", stmt->text);
  return false;
}

static bool ends_function(const struct function *function, const struct stmt *stmt) {
  const struct stmt *last = function->body->body;
  while (last->next)
    last = last->next;
  return stmt == last;
}

/* TI's compiler does not touch ACC on the way out, so a function that lacks its `return` value
 * returns what its last asm() has left there. */
static bool leaves_result(struct generator *gen, const struct stmt *last) {
  const struct function *function = gen->frame.function;
  if (!gen->frame.result || type_size_words(function->symbol->type->base) > ACCUMULATOR_WORDS)
    return false;
  return last->next ? last->next->kind == STMT_RETURN && !last->next->value
                    : ends_function(function, last);
}

static void store_result(struct generator *gen, LLVMValueRef accumulator) {
  const struct type *type = gen->frame.function->symbol->type->base;
  LLVMValueRef value =
      type_is_floating(type)
          ? LLVMBuildBitCast(gen->builder, accumulator, value_type(gen, type), "")
          : build_conversion(gen, accumulator, type_basic(TYPE_UNSIGNED_LONG), type);
  emit_store(gen, (struct place){.type = type, .address = gen->frame.result}, value);
}

/* Adjacent statements may pass values in registers, or be an RPT and its instruction, so nothing
 * may come between them. Text in column 1 is a label, which must not be defined twice. */
const struct stmt *emit_asm(struct generator *gen, const struct stmt *first) {
  g_autoptr(GString) text = g_string_new("");
  const struct stmt *last = first;
  for (const struct stmt *stmt = first; stmt && is_all_asm(stmt); stmt = stmt->next) {
    stmt_search(stmt, &(struct search){.on_stmt = append_asm_text, .data = text});
    last = stmt;
  }
  bool gives_result = text->len && leaves_result(gen, last);
  LLVMValueRef call = gives_result ? build_asm(gen, text->str, "=r,~{memory}", gen->index, NULL)
                                   : build_asm(gen, text->str, "~{memory}", NULL, NULL);
  if (gives_result)
    store_result(gen, call);
  if (inline_asm_summarize(text->str).defines_label)
    ir_add_flag(call, "noduplicate");
  return last;
}

static const struct {
  const char *text, *constraints;
  bool has_number;
} machine_ops[] = {
    [MACHINE_IN] = {IR_OP_IN, "=r", true},
    [MACHINE_OUT] = {IR_OP_OUT, "r", true},
    [MACHINE_GET_REGISTER] = {IR_OP_GET_REGISTER, "=r", true},
    [MACHINE_SET_REGISTER] = {IR_OP_SET_REGISTER, "r", true},
    [MACHINE_DISABLE_INTERRUPTS] = {IR_OP_DISABLE_INTERRUPTS, "=r,~{memory}", false},
    [MACHINE_ENABLE_INTERRUPTS] = {IR_OP_ENABLE_INTERRUPTS, "~{memory}", false},
    [MACHINE_RESTORE_INTERRUPTS] = {IR_OP_RESTORE_INTERRUPTS, "r,~{memory}", false},
    [MACHINE_IDLE] = {IR_OP_IDLE, "~{memory}", false},
    [MACHINE_DELAY] = {IR_OP_DELAY, "~{memory}", true},
    [MACHINE_SPIN] = {IR_OP_SPIN, "r,~{memory}", true},
    [MACHINE_FENCE] = {IR_OP_FENCE, "~{memory}", false},
};

LLVMValueRef build_machine_op(struct generator *gen, enum machine_op op, int64_t number,
                              LLVMValueRef operand) {
  const char *text = machine_ops[op].text, *constraints = machine_ops[op].constraints;
  if (machine_ops[op].has_number)
    text = arena_printf(gen->arena, "%s %" PRId64, text, number);
  bool has_result = constraints[0] == '=';
  LLVMValueRef call = build_asm(gen, text, constraints, has_result ? gen->word : NULL, operand);
  return has_result ? call : NULL;
}
