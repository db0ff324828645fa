/* The loops of a function, which LLVM's C API does not tell.
 *
 * A loop is a cycle of blocks, and its inner loops are the cycles that remain without its header
 * (Steensgaard, 1993). This needs no dominators, and also finds loops made of gotos. */
#include "analyses.h"

struct loop *loop_around(const struct loops *loops, LLVMValueRef instruction) {
  return g_hash_table_lookup(loops->innermost, LLVMGetInstructionParent(instruction));
}

bool loop_has_block(const struct loop *loop, LLVMBasicBlockRef block) {
  const struct loop *inner = g_hash_table_lookup(loop->forest->innermost, block);
  while (inner && inner != loop)
    inner = inner->parent;
  return inner;
}

bool loop_computes(const struct loop *loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && loop_has_block(loop, LLVMGetInstructionParent(value));
}

bool loop_exits_at(const struct loop *loop, LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
    if (!loop_has_block(loop, LLVMGetSuccessor(terminator, i)))
      return true;
  return false;
}

GPtrArray *loop_instructions(struct arena *arena, const struct loop *loop) {
  GPtrArray *instructions = arena_ptr_array(arena);
  for (unsigned i = 0; i < loop->blocks->len; i++)
    IR_FOR_INSTRUCTIONS (instruction, loop->blocks->pdata[i])
      g_ptr_array_add(instructions, instruction);
  return instructions;
}

/* The first block that is entered from outside. */
static LLVMBasicBlockRef find_header(const struct loop *loop) {
  for (unsigned i = 0; i < loop->blocks->len; i++)
    IR_FOR_USES (use, LLVMBasicBlockAsValue(loop->blocks->pdata[i]))
      if (!loop_computes(loop, LLVMGetUser(use)))
        return loop->blocks->pdata[i];
  return loop->blocks->pdata[0];
}

static void add_loops(struct arena *arena, struct loops *loops, struct loop *parent,
                      const GPtrArray *blocks) {
  const GPtrArray *components = find_components(arena, blocks, ir_list_successors);
  for (unsigned i = components->len; i-- > 0;) {
    const struct component *component = components->pdata[i];
    if (!component->is_cycle)
      continue;
    struct loop *loop = ARENA_NEW(arena, struct loop);
    *loop = (struct loop){.blocks = component->members, .parent = parent, .forest = loops};
    for (unsigned j = 0; j < loop->blocks->len; j++)
      g_hash_table_insert(loops->innermost, loop->blocks->pdata[j], loop);
    loop->header = find_header(loop);
    if (parent)
      parent->has_inner = true;
    g_ptr_array_add(loops->all, loop);
  }
}

struct loops *find_loops(struct arena *arena, LLVMValueRef function) {
  struct loops *loops = ARENA_NEW(arena, struct loops);
  *loops = (struct loops){arena_ptr_array(arena), arena_table(arena, NULL, NULL)};
  g_autoptr(GPtrArray) blocks = g_ptr_array_new();
  IR_FOR_BLOCKS (block, function)
    g_ptr_array_add(blocks, block);
  add_loops(arena, loops, NULL, blocks);
  FOR_EACH (struct loop, loop, loops->all) {
    g_autoptr(GPtrArray) body = g_ptr_array_copy(loop->blocks, NULL, NULL);
    g_ptr_array_remove(body, loop->header);
    add_loops(arena, loops, loop, body);
  }
  return loops;
}

GPtrArray *loop_closers(const struct loop *loop) {
  GPtrArray *branches = g_ptr_array_new();
  IR_FOR_USES (use, LLVMBasicBlockAsValue(loop->header))
    if (loop_computes(loop, LLVMGetUser(use)))
      g_ptr_array_add(branches, LLVMGetUser(use));
  return branches;
}

void loop_set_unrolling(const struct loop *loop, unsigned copies) {
  g_autoptr(GPtrArray) branches = loop_closers(loop);
  for (unsigned i = 0; i < branches->len; i++)
    if (!ir_has_unrolling(branches->pdata[i]))
      ir_set_unrolling(branches->pdata[i], copies);
}

void visit_loops(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef function),
                 void (*visit)(struct arena *arena, const struct loop *loop)) {
  IR_FOR_FUNCTIONS (function, module) {
    if (!is_wanted(function))
      continue;
    struct arena *arena = arena_new();
    const GPtrArray *loops = find_loops(arena, function)->all;
    for (unsigned i = 0; i < loops->len; i++)
      visit(arena, loops->pdata[i]);
    arena_free(arena);
  }
}

bool loop_has_slow_part(const struct loop *loop) {
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks) {
    bool always_runs = block == loop->header || loop_exits_at(loop, block);
    IR_FOR_INSTRUCTIONS (instruction, block)
      if (is_barrier(instruction) || calls_name(instruction, IR_TIMER_MARK) ||
          (always_runs && (costs_a_call(instruction) || LLVMIsAMemIntrinsic(instruction))))
        return true;
  }
  return false;
}
