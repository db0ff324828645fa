/* A function's attributes and flow graph. */
#include "import.h"

#include <string.h>

void bind_value(struct importer *im, LLVMValueRef source, struct value value) {
  g_hash_table_insert(im->values, source, g_memdup2(&value, sizeof value));
}

static struct block *block_of(struct importer *im, LLVMBasicBlockRef source) {
  return g_hash_table_lookup(im->blocks, source);
}

static void read_attributes(struct importer *im, struct function *fn, LLVMValueRef source) {
  fn->optimizes = !has_attribute(source, LLVMAttributeFunctionIndex, "optnone");
  fn->prefers_size = has_attribute(source, LLVMAttributeFunctionIndex, "optsize");
  fn->is_lean = string_attribute(im, source, IR_ATTR_LEAN);
  fn->has_debug_info = string_attribute(im, source, IR_ATTR_DEBUG);
  fn->is_handler = string_attribute(im, source, IR_ATTR_HANDLER);
  fn->is_reset = string_attribute(im, source, IR_ATTR_RESET);
  fn->has_fixed_frame = !fn->optimizes;
  fn->line = line_of(im, source);
  const char *reserved = string_attribute(im, source, IR_ATTR_RESERVED_REGISTERS);
  for (; reserved && *reserved; reserved++)
    fn->reserved_registers |= 1 << (*reserved - '0');
  im->module->reserved_registers |= fn->reserved_registers;
  if (fn->has_fixed_frame)
    return;
  fn->is_private = string_attribute(im, source, IR_ATTR_PRIVATE_CALLS) && !fn->is_handler &&
                   !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(source));
  fn->is_outermost = string_attribute(im, source, IR_ATTR_OUTERMOST);
  fn->root = string_attribute(im, source, IR_ATTR_STATIC_FRAME);
  if (fn->root)
    fn->static_frame = module_add_symbol(im->module, SYMBOL_FRAME,
                                         arena_printf(fn->arena, "%s$frame", fn->symbol->name));
}

static void import_phi(struct importer *im, LLVMValueRef source) {
  struct value value = zero_of(im, LLVMTypeOf(source));
  for (unsigned i = 0; i < value.count; i++)
    value.parts[i] = phi_new(im->b.fn, im->b.block, value.parts[i]->words);
  bind_value(im, source, value);
}

static void complete_phi(struct importer *im, LLVMValueRef source) {
  struct value phi = import_value(im, source);
  /* Any stale word will do for an undefined input, unless some of its bits must be zero. */
  bool fills_parts = phi.bits == WORD_BITS || (phi.bits && phi.bits % LONG_BITS == 0);
  for (unsigned i = 0; i < LLVMCountIncoming(source); i++) {
    struct block *from = block_of(im, LLVMGetIncomingBlock(source, i));
    LLVMValueRef incoming = LLVMGetIncomingValue(source, i);
    if (!from->last_node || (fills_parts && LLVMIsUndef(incoming)))
      continue;
    im->b = builder_at_end(im->b.fn, from);
    struct value value = import_value(im, incoming);
    for (unsigned part = 0; part < phi.count; part++)
      set_arg(phi.parts[part], predecessor_index(phi.parts[0]->block, from), value.parts[part]);
  }
}

static void import_return(struct importer *im, LLVMValueRef source) {
  struct value value = LLVMGetNumOperands(source) ? operand_of(im, source, 0) : (struct value){0};
  if (value.count > 1)
    store_value(im, value, im->result_address, false);
  bool has_value = value.count == 1 && !LLVMIsUndef(LLVMGetOperand(source, 0));
  struct node *node = node_add(&im->b, OP_RETURN, 0, has_value, value.parts);
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(source));
  if (has_value && value.parts[0]->words == 2)
    node->value = FORM_LONG;
  else if (has_value && im->b.fn->is_private)
    node->value = FORM_LOW;
  else if (has_value)
    node->value =
        has_attribute(function, LLVMAttributeReturnIndex, "signext") ? FORM_SEXT : FORM_ZEXT;
  if (has_value)
    im->b.fn->result_form = node->value;
}

static int compare_cases(gconstpointer a, gconstpointer b) {
  uint32_t x = ((const struct switch_case *)a)->value, y = ((const struct switch_case *)b)->value;
  return order_of(x, y);
}

/* A selector of more than two words is first turned into the number of its case. */
static void import_switch(struct importer *im, LLVMValueRef source) {
  struct value selector = operand_of(im, source, 0);
  struct node *chosen = selector.count > 1 ? constant_node(im->b.fn, 1, 0) : selector.parts[0];
  GArray *cases = arena_array(im->module->arena, sizeof(struct switch_case));
  for (unsigned i = 1; i < LLVMGetNumSuccessors(source); i++) {
    struct value label = import_value(im, ir_switch_case_value(source, i));
    struct switch_case item = {selector.count > 1 ? i : label.parts[0]->value,
                               block_of(im, LLVMGetSuccessor(source, i)), NULL};
    g_array_append_val(cases, item);
    if (selector.count > 1)
      chosen = build_select(&im->b, integer_compare(&im->b, LLVMIntEQ, selector, label),
                            constant_node(im->b.fn, 1, i), chosen);
  }
  g_array_sort(cases, compare_cases);
  NODE_ADD(&im->b, OP_SWITCH, 0, chosen)->cases = cases;
}

static void import_terminator(struct importer *im, LLVMValueRef source) {
  struct block *block = im->b.block;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(source);
  LLVMValueRef stated = ir_get_metadata(source, IR_MOST_RUNS);
  g_auto(GStrv) most_runs = stated ? ir_node_strings(stated) : NULL;
  block_of(im, LLVMGetInstructionParent(source))->most_runs =
      stated ? g_ascii_strtoull(*most_runs, NULL, 10) : 0;
  FOR_EACH (struct block, to, block->successors)
    to->stays_rolled |= dominates(to, block) && ir_has_loop_property(source, IR_UNROLLED_AS_ASKED);
  if (opcode == LLVMRet) {
    import_return(im, source);
  } else if (block->successors->len <= 1) {
    block->is_dead_end = !block->successors->len;
    node_add(&im->b, block->is_dead_end ? OP_UNREACHABLE : OP_JUMP, 0, 0, NULL);
  } else if (opcode == LLVMBr) {
    NODE_ADD(&im->b, OP_BRANCH, 0, import_value(im, LLVMGetCondition(source)).parts[0]);
  } else if (opcode == LLVMSwitch) {
    import_switch(im, source);
  } else {
    internal_error("cannot import %s", LLVMPrintValueToString(source));
  }
}

static void import_block(struct importer *im, LLVMBasicBlockRef source, GHashTable *left_out) {
  im->b.block = block_of(im, source);
  IR_FOR_INSTRUCTIONS (it, source) {
    im->b.line = line_of(im, it);
    if (LLVMIsAPHINode(it))
      import_phi(im, it);
    else if (LLVMIsAAllocaInst(it))
      import_alloca(im, it);
    else if (LLVMIsATerminatorInst(it))
      import_terminator(im, it);
    else if (!g_hash_table_contains(left_out, it))
      bind_value(im, it, import_operation(im, it));
  }
}

/* Returns LLVM's blocks by the id of ours. */
static GPtrArray *import_graph(struct importer *im, LLVMValueRef function) {
  GPtrArray *sources = g_ptr_array_new();
  IR_FOR_BLOCKS (it, function) {
    g_hash_table_insert(im->blocks, it, cfg_add_block(im->b.fn));
    g_ptr_array_add(sources, it);
  }
  FOR_EACH (struct LLVMOpaqueBasicBlock, source, sources) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(source);
    struct block *from = block_of(im, source);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
      struct block *to = block_of(im, LLVMGetSuccessor(terminator, i));
      if (!to->predecessors->len || predecessor(to, to->predecessors->len - 1) != from)
        edge_add(from, to);
    }
    import_ways(im, terminator, from);
  }
  cfg_analyze(im->b.fn);
  return sources;
}

static bool reads_known_table(struct node *load) {
  const struct node *object = object_of(arg(load, 0));
  const struct symbol *table = object ? object->symbol : NULL;
  return table && table->is_defined && !table->section;
}

/* A read of program memory may be shared and moved as freely as arithmetic, unless a call or asm()
 * could program that word in between. */
static void pin_program_loads(struct function *fn) {
  if (!runs_unseen_code(fn->blocks))
    return;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_LOAD_PROGRAM && !reads_known_table(node))
        node_make_volatile(node);
    }
  }
}

void import_function(struct importer *im, LLVMValueRef source) {
  struct function *fn = module_add_function(im->module, symbol_of(im, source));
  g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
  im->values = values;
  im->blocks = blocks;
  g_autoptr(GHashTable) left_out = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) measured = im->measured = g_ptr_array_new();
  im->result_address = im->returned = NULL;
  im->static_words = 0;
  im->b = (struct builder){.fn = fn};
  read_attributes(im, fn, source);
  import_measurements(im, fn, source);
  g_autoptr(GPtrArray) sources = import_graph(im, source);

  im->b.block = entry_block(fn);
  import_parameters(im, source);
  for (LLVMValueRef it = LLVMGetFirstParam(source); it; it = LLVMGetNextParam(it))
    g_hash_table_add(left_out, adopt_parameter(im, it, sources->pdata[0]));
  FOR_EACH (struct block, block, fn->blocks)
    import_block(im, sources->pdata[block->id], left_out);
  FOR_EACH (struct block, block, fn->blocks) {
    LLVMValueRef it = LLVMGetFirstInstruction(sources->pdata[block->id]);
    for (; LLVMIsAPHINode(it); it = LLVMGetNextInstruction(it))
      complete_phi(im, it);
  }
  FOR_EACH (struct node, address, measured)
    mark_measured(address);
  import_debug_variables(im, source);
  pin_program_loads(fn);
  check_frame_size(fn);
  simplify(fn);
}
