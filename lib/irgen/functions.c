/* A function's attributes, its variables, its entry and its one exit. */
#include "generator.h"

#include "c2xx/inline_asm.h"

/* Attributes */

static bool calls_setjmp(const struct expr *expr, G_GNUC_UNUSED void *data) {
  const struct symbol *callee = expr_callee(expr);
  return callee && callee->attributes & ATTRIBUTE_RETURNS_TWICE;
}

static bool reads_frame(const struct stmt *stmt, G_GNUC_UNUSED void *data) {
  return stmt->kind == STMT_ASM && inline_asm_summarize(stmt->text).reaches_variables;
}

bool function_reads_frame(const struct function *function) {
  return stmt_search(function->body, &(struct search){.on_stmt = reads_frame});
}

/* Whether the code relies on each variable being in its slot of TI's frame. */
static bool needs_plain_frame(const struct function *function) {
  return function_reads_frame(function) ||
         stmt_search(function->body, &(struct search){.on_expr = calls_setjmp});
}

static bool is_delay_function(struct generator *gen, const struct function *function) {
  return gen->options->legacy && function_is_timer(function);
}

static void choose_inlining(struct generator *gen, const struct function *function,
                            LLVMValueRef value) {
  unsigned attributes = function->symbol->attributes;
  bool is_pinned = attributes & (ATTRIBUTE_NOINLINE | ATTRIBUTE_INTERRUPT | ATTRIBUTE_RESET) ||
                   is_delay_function(gen, function);
  bool is_plain = needs_plain_frame(function);
  if (attributes & ATTRIBUTE_ALWAYS_INLINE && !is_pinned && !is_plain) {
    ir_add_flag(value, "alwaysinline");
  } else if (is_plain || !gen->options->optimize) {
    ir_add_flag(value, "optnone");
    ir_add_flag(value, "noinline");
  } else if (is_pinned || gen->options->no_inline) {
    ir_add_flag(value, "noinline");
  } else if (attributes & ATTRIBUTE_INLINE) {
    ir_add_flag(value, "inlinehint");
  }
}

static void choose_goal(struct generator *gen, unsigned attributes, LLVMValueRef value) {
  bool for_space = attributes & (ATTRIBUTE_TIME | ATTRIBUTE_SPACE) ? attributes & ATTRIBUTE_SPACE
                                                                   : gen->options->for_space;
  if (for_space && !ir_has_flag(value, "optnone")) {
    ir_add_flag(value, "optsize");
    ir_add_flag(value, "minsize");
  }
}

static void reserve_registers(struct generator *gen, LLVMValueRef value) {
  bool ar6 = gen->options->reserve_ar6 || gen->unit->reserved_registers & 1U << 6;
  bool ar7 = gen->options->reserve_ar7 || gen->unit->reserved_registers & 1U << 7;
  if (ar6 || ar7)
    ir_add_tag(value, IR_ATTR_RESERVED_REGISTERS, !ar7 ? "6" : ar6 ? "67" : "7");
}

static void add_attributes(struct generator *gen, const struct function *function,
                           LLVMValueRef value) {
  static const struct {
    enum attribute attribute;
    const char *tag;
  } tags[] = {
      {ATTRIBUTE_INTERRUPT, IR_ATTR_HANDLER},   {ATTRIBUTE_RESET, IR_ATTR_RESET},
      {ATTRIBUTE_REENTRANT, IR_HINT_REENTRANT}, {ATTRIBUTE_STATIC_FRAME, IR_HINT_VOUCHED},
      {ATTRIBUTE_TIME, IR_HINT_OWN_GOAL},       {ATTRIBUTE_SPACE, IR_HINT_OWN_GOAL},
  };
  ir_add_tag(value, "no-builtins", "");        /* no loop becomes a call of the C library */
  ir_add_flag(value, "null_pointer_is_valid"); /* address 0 is memory */
  ir_add_flag(value, "noimplicitfloat");       /* no vectors */
  for (unsigned i = 0; i < G_N_ELEMENTS(tags); i++)
    if (function->symbol->attributes & tags[i].attribute)
      ir_add_tag(value, tags[i].tag, "");
  if (gen->options->debug)
    ir_add_tag(value, IR_ATTR_DEBUG, "");
  choose_inlining(gen, function, value);
  choose_goal(gen, function->symbol->attributes, value);
  reserve_registers(gen, value);
}

/* Variables */

LLVMValueRef build_alloca(struct generator *gen, LLVMTypeRef type, const char *name) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(gen->context);
  LLVMPositionBuilderBefore(builder, gen->frame.entry_end);
  LLVMValueRef slot = LLVMBuildAlloca(builder, type, name);
  LLVMSetAlignment(slot, IR_BYTES_PER_WORD);
  LLVMDisposeBuilder(builder);
  return slot;
}

/* Old code reads variables that it never set, and is content with any value. LLVM would take the
 * branches on such a value for unreachable. */
static void give_some_value(struct generator *gen, LLVMValueRef slot) {
  if (!gen->options->legacy || ir_has_flag(gen->frame.value, "optnone"))
    return;
  LLVMValueRef unknown = LLVMGetPoison(LLVMGetAllocatedType(slot));
  LLVMBuildStore(gen->builder, LLVMBuildFreeze(gen->builder, unknown, ""), slot);
}

static LLVMValueRef allocate_local(struct generator *gen, const struct symbol *local) {
  unsigned size_words = MAX(local->size_words, gen->options->legacy ? local->reach_words : 0);
  size_words += local_slack_words(local);
  LLVMTypeRef type = size_words > type_size_words(local->type) ? words_type(gen, size_words)
                                                               : memory_type(gen, local->type);
  LLVMValueRef slot = build_alloca(gen, type, local->name ? local->name : "");
  if (local_slack_words(local))
    return slot; /* the debugger could not tell where in it the variable lies */
  debug_describe(gen, local, slot);
  if (type_is_arithmetic(local->type) && !local->is_parameter && !local->initializer &&
      !local->is_address_taken)
    give_some_value(gen, slot);
  return slot;
}

/* Old code finds variable arguments from the address of the last named one, without va_start. */
static bool leads_to_variable_arguments(const struct function *function,
                                        const struct symbol *parameter) {
  return function->symbol->type->is_variadic && parameter->is_address_taken &&
         parameter->index + 1 == function->parameter_count;
}

static LLVMValueRef emit_last_argument_address(struct generator *gen) {
  struct type pointer = {.kind = TYPE_POINTER, .base = type_basic(TYPE_CHAR)};
  struct place list = temporary_place(gen, &pointer);
  ir_call_intrinsic(gen->builder, "llvm.va_start", gen->pointer, &list.address, 1);
  return emit_load(gen, list);
}

/* A struct is used where it was passed, unless the debugger of unoptimized code needs an
 * alloca to find it by. */
static void receive_parameter(struct generator *gen, const struct symbol *parameter,
                              LLVMValueRef value) {
  LLVMValueRef *slot = &gen->frame.locals[parameter->index];
  bool is_record = type_is_record(parameter->type);
  if (leads_to_variable_arguments(gen->frame.function, parameter)) {
    *slot = emit_last_argument_address(gen); /* and stored to, or LLVM would not pass it */
  } else if (is_record && (!gen->options->debug || gen->options->optimize)) {
    if (gen->options->debug)
      allocate_local(gen, parameter); /* only to carry the description */
    *slot = value;
    return;
  } else {
    *slot = allocate_local(gen, parameter);
  }
  struct place place = local_place(gen, parameter);
  if (is_record)
    emit_copy(gen, place, (struct place){.address = value}, type_size_words(parameter->type));
  else
    emit_store(gen, place, cut_to_octet(gen, value, place.type));
}

static void emit_entry(struct generator *gen) {
  struct frame *frame = &gen->frame;
  const struct function *function = frame->function;
  const struct type *result = function->symbol->type->base;
  LLVMBasicBlockRef entry = new_block(gen, "entry"), start = new_block(gen, "start");
  LLVMPositionBuilderAtEnd(gen->builder, entry);
  debug_enter_function(gen);
  frame->entry_end = LLVMBuildBr(gen->builder, start);
  enter_block(gen, start);

  unsigned hidden = type_is_record(result) ? 1 : 0;
  for (unsigned i = 0; i < function->locals->len; i++) {
    const struct symbol *local = function->locals->pdata[i];
    if (i < function->parameter_count)
      receive_parameter(gen, local, LLVMGetParam(frame->value, hidden + i));
    else
      frame->locals[i] = allocate_local(gen, local);
  }
  if (type_is_scalar(result)) {
    frame->result = build_alloca(gen, memory_type(gen, result), "result");
    if (type_is_arithmetic(result))
      give_some_value(gen, frame->result);
  }
}

static void emit_exit(struct generator *gen) {
  const struct function *function = gen->frame.function;
  debug_set_location(gen, function->body->end);
  enter_block(gen, gen->frame.exit);
  struct place result = {.type = function->symbol->type->base, .address = gen->frame.result};
  if (result.address)
    LLVMBuildRet(gen->builder, emit_load(gen, result));
  else if (symbol_is_main(function->symbol) && result.type->kind == TYPE_VOID)
    LLVMBuildRet(gen->builder, word_constant(gen, 0));
  else
    LLVMBuildRetVoid(gen->builder);
}

void emit_function(struct generator *gen, const struct function *function) {
  gen->frame = (struct frame){
      .function = function,
      .value = symbol_address(gen, function->symbol),
      .locals = ARENA_ARRAY(gen->arena, LLVMValueRef, function->locals->len),
      .octet_counters = arena_table(gen->arena, NULL, NULL),
      .labels = ARENA_ARRAY(gen->arena, LLVMBasicBlockRef, function->label_count),
  };
  add_attributes(gen, function, gen->frame.value);
  if (symbol_is_main(function->symbol) && function->parameter_count > 0)
    request_from_runtime(gen, "___c2xx_main_arguments"); /* start-up code that passes them */
  emit_entry(gen);
  find_octet_counters(gen);
  gen->frame.exit = new_block(gen, "exit");
  if (is_delay_function(gen, function))
    emit_empty_function_delay(gen);
  emit_statements(gen, function->body->body);
  emit_exit(gen);
  prune_unreachable_blocks(gen->frame.value);
}
