/* Loops that wait for an interrupt to change memory, with no `volatile` to say so.
 *
 * LLVM would read the variable once and then spin for ever. Such a loop gets a fence, so that each
 * iteration reads and writes memory afresh.
 *
 * A condition *advances* if it depends on something that every turn changes; otherwise it *polls*
 * if it depends on memory or a call. A loop counts as waiting if it has no exit, or if an exit
 * polls; or if any branch polls, unless all exits advance. So `for (i = 0; i < limit; i++)` is left
 * alone, but `while (!ready && --patience)` is not.
 *
 * A condition that advances still polls if it *watches* a word, one at the same address in each
 * iteration, other than as the bound of a count or the key of a search. */
#include "passes.h"

/* A condition is traced through this many instructions, which keeps the time linear. */
enum { MAX_SLICE = 48, MAX_MERGES = 3, MAX_COUNT_DEPTH = 4, MAX_TEST_BLOCKS = 5 };

/* Whether a turn can bring the header's `phi` back unchanged. */
static bool may_stay(const struct loop *loop, LLVMValueRef phi) {
  g_autoptr(GPtrArray) merges = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(merges, phi);
  for (unsigned i = 0; i < merges->len; i++) {
    for (int j = 0; j < LLVMGetNumOperands(merges->pdata[i]); j++) {
      LLVMValueRef source = LLVMGetOperand(merges->pdata[i], j);
      if (source == phi)
        return true;
      if (LLVMIsAPHINode(source) && loop_computes(loop, source) && g_hash_table_add(seen, source))
        g_ptr_array_add(merges, source);
    }
  }
  return false;
}

/* Nothing has been shared yet, so each access computes its address anew. */
static bool is_same_address(LLVMValueRef a, LLVMValueRef b) {
  LLVMOpcode opcode = opcode_of(a);
  bool is_indexing = opcode == LLVMGetElementPtr;
  if (a == b || opcode != opcode_of(b) || (!is_indexing && !LLVMIsACastInst(a)))
    return a == b;
  bool is_same = LLVMGetNumOperands(a) == LLVMGetNumOperands(b) &&
                 (!is_indexing || LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b));
  for (int i = 0; is_same && i < LLVMGetNumOperands(a); i++)
    is_same = is_same_address(LLVMGetOperand(a, i), LLVMGetOperand(b, i));
  return is_same;
}

static bool may_change_unseen(LLVMValueRef load) {
  LLVMValueRef variable = LLVMIsAGlobalVariable(base_of(accessed_address(load)));
  return !is_pointer_in(accessed_address(load), IR_SPACE_PROGRAM) &&
         !(variable && LLVMIsGlobalConstant(variable));
}

/* `last`, then the instructions of the loop that it is computed from, nearest first. */
static GPtrArray *slice_of(const struct loop *loop, LLVMValueRef last) {
  GPtrArray *slice = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(slice, last);
  for (unsigned i = 0; i < slice->len && slice->len < MAX_SLICE; i++) {
    for (int j = 0; j < LLVMGetNumOperands(slice->pdata[i]); j++) {
      LLVMValueRef operand = LLVMGetOperand(slice->pdata[i], j);
      if (loop_computes(loop, operand) && g_hash_table_add(seen, operand))
        g_ptr_array_add(slice, operand);
    }
  }
  return slice;
}

/* A variable that is merely read again each turn, as in `while (v) v = flag;`, is none. */
static bool is_recurrence(const struct loop *loop, LLVMValueRef value) {
  if (!LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != loop->header ||
      may_stay(loop, value))
    return false;
  g_autoptr(GPtrArray) sources = slice_of(loop, value);
  g_ptr_array_remove_index(sources, 0);
  return g_ptr_array_find(sources, value, NULL);
}

/* The same for a variable in memory: what is stored comes from its old value, or a recurrence. */
static bool steps_variable(const struct loop *loop, LLVMValueRef store, LLVMValueRef address) {
  if (!LLVMIsAStoreInst(store) || !is_same_address(accessed_address(store), address))
    return false;
  g_autoptr(GPtrArray) sources = slice_of(loop, store);
  for (unsigned i = 0; i < sources->len; i++) {
    LLVMValueRef source = sources->pdata[i];
    if (LLVMIsALoadInst(source) ? is_same_address(accessed_address(source), address)
                                : is_recurrence(loop, source))
      return true;
  }
  return false;
}

static bool is_stepped_in(const struct loop *loop, LLVMBasicBlockRef block, LLVMValueRef address) {
  IR_FOR_INSTRUCTIONS (instruction, block)
    if (steps_variable(loop, instruction, address))
      return true;
  return false;
}

static bool is_stepped_each_turn(const struct loop *loop, LLVMValueRef address) {
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(reached, loop->header);
  for (unsigned i = 0; i < reached->len; i++) {
    LLVMBasicBlockRef block = reached->pdata[i];
    if (i > 0 && block == loop->header)
      return false;
    if (loop_has_block(loop, block) && g_hash_table_add(seen, block) &&
        !is_stepped_in(loop, block, address))
      ir_list_successors(block, reached);
  }
  return true;
}

static bool advances(const struct loop *loop, LLVMValueRef value) {
  return LLVMIsALoadInst(value) ? is_stepped_each_turn(loop, accessed_address(value))
                                : is_recurrence(loop, value);
}

struct bound {
  LLVMValueRef phi, value; /* of the header, and what it will be on the next turn */
};

static struct bound coming_from(struct bound bound, LLVMValueRef merge, unsigned edge) {
  if (!LLVMIsAPHINode(bound.value) ||
      LLVMGetInstructionParent(bound.value) != LLVMGetInstructionParent(merge))
    return bound;
  for (unsigned i = 0;; i++) {
    if (LLVMGetIncomingBlock(bound.value, i) == LLVMGetIncomingBlock(merge, edge))
      return (struct bound){bound.phi, LLVMGetIncomingValue(bound.value, i)};
  }
}

static bool has_moved(const struct loop *loop, struct bound bound) {
  if (!loop_computes(loop, bound.value) || !LLVMIsABinaryOperator(bound.value))
    return false;
  g_autoptr(GPtrArray) sources = slice_of(loop, bound.value);
  return g_ptr_array_find(sources, bound.phi, NULL);
}

/* Whether every way through `merge` moves one of two bounds, as in a binary search. */
static bool moves_either(const struct loop *loop, LLVMValueRef merge, struct bound a,
                         struct bound b, unsigned merges_left) {
  for (unsigned i = 0; i < LLVMCountIncoming(merge); i++) {
    struct bound x = coming_from(a, merge, i), y = coming_from(b, merge, i);
    if (!loop_has_block(loop, LLVMGetIncomingBlock(merge, i)) || has_moved(loop, x) ||
        has_moved(loop, y))
      continue;
    LLVMValueRef next = x.value != x.phi ? x.value : y.value;
    if (!merges_left || !LLVMIsAPHINode(next) || !loop_computes(loop, next) ||
        LLVMGetInstructionParent(next) == loop->header ||
        !moves_either(loop, next, x, y, merges_left - 1))
      return false;
  }
  return true;
}

static bool closes_in(const struct loop *loop, const GPtrArray *slice) {
  g_autoptr(GPtrArray) phis = g_ptr_array_new();
  for (unsigned i = 0; i < slice->len; i++) {
    if (LLVMIsAPHINode(slice->pdata[i]) &&
        LLVMGetInstructionParent(slice->pdata[i]) == loop->header)
      g_ptr_array_add(phis, slice->pdata[i]);
  }
  LLVMValueRef *pair = (LLVMValueRef *)phis->pdata;
  return phis->len == 2 && moves_either(loop, pair[0], (struct bound){pair[0], pair[0]},
                                        (struct bound){pair[1], pair[1]}, MAX_MERGES);
}

static bool depends_on_advance(const struct loop *loop, LLVMValueRef value) {
  g_autoptr(GPtrArray) slice = slice_of(loop, value);
  for (unsigned i = 1; i < slice->len; i++)
    if (advances(loop, slice->pdata[i]))
      return true;
  return false;
}

static bool is_input(LLVMValueRef value) {
  return (LLVMIsALoadInst(value) && may_change_unseen(value)) || is_real_call(value);
}

static bool is_watched(const struct loop *loop, LLVMValueRef value) {
  return is_input(value) && !advances(loop, value) && !depends_on_advance(loop, value);
}

static bool is_walking(const struct loop *loop, LLVMValueRef value) {
  LLVMValueRef address = accessed_address(value);
  return address ? loop_computes(loop, address) && depends_on_advance(loop, address)
                 : is_real_call(value) && depends_on_advance(loop, value);
}

static bool any_of(const struct loop *loop, const GPtrArray *values,
                   bool (*holds)(const struct loop *, LLVMValueRef)) {
  for (unsigned i = 0; i < values->len; i++)
    if (holds(loop, values->pdata[i]))
      return true;
  return false;
}

/* What the loop computes the next value of a variable from, in a phi or in memory. */
static GPtrArray *steps_of(const struct loop *loop, const GPtrArray *code, LLVMValueRef variable) {
  if (LLVMIsAPHINode(variable))
    return slice_of(loop, variable);
  GPtrArray *steps = g_ptr_array_new();
  FOR_EACH (struct LLVMOpaqueValue, store, code)
    if (steps_variable(loop, store, accessed_address(variable)))
      g_ptr_array_extend_and_steal(steps, slice_of(loop, store));
  return steps;
}

/* As in `i = (i + 1) & 7`, which comes round again and so ends no loop. */
static bool wraps(G_GNUC_UNUSED const struct loop *loop, LLVMValueRef step) {
  LLVMOpcode opcode = opcode_of(step);
  return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMURem ||
         opcode == LLVMSRem;
}

/* As in `seen += pending; pending = 0;` */
static bool takes_signal(const struct loop *loop, const GPtrArray *code, const GPtrArray *steps) {
  FOR_EACH (struct LLVMOpaqueValue, load, steps) {
    if (!LLVMIsALoadInst(load) || !is_watched(loop, load))
      continue;
    FOR_EACH (struct LLVMOpaqueValue, store, code)
      if (LLVMIsAStoreInst(store) &&
          is_same_address(accessed_address(store), accessed_address(load)))
        return true;
  }
  return false;
}

/* Whether a value that advances is compared as it is, or through arithmetic on nothing watched. */
static bool is_count(const struct loop *loop, LLVMValueRef value, unsigned depth_left) {
  if (!loop_computes(loop, value) || advances(loop, value))
    return true;
  if (is_input(value) || wraps(loop, value) || !depth_left)
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_count(loop, LLVMGetOperand(value, i), depth_left - 1))
      return false;
  return true;
}

static bool compares_count(const struct loop *loop, LLVMValueRef branch) {
  LLVMValueRef test = LLVMIsABranchInst(branch) ? LLVMIsACmpInst(LLVMGetCondition(branch)) : NULL;
  for (int i = 0; test && i < 2; i++) {
    LLVMValueRef side = LLVMGetOperand(test, i);
    if (loop_computes(loop, side) && (advances(loop, side) || depends_on_advance(loop, side)) &&
        is_count(loop, side, MAX_COUNT_DEPTH))
      return true;
  }
  return false;
}

/* `slice` is that of a branch whose condition advances. A stride may be a variable, as long as it
 * takes the loop through memory. */
static bool watches(const struct loop *loop, const GPtrArray *slice) {
  g_autoptr(GPtrArray) code = g_ptr_array_new(), steps = g_ptr_array_new();
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks)
    IR_FOR_INSTRUCTIONS (instruction, block)
      if (accessed_address(instruction) || is_real_call(instruction))
        g_ptr_array_add(code, instruction);
  FOR_EACH (struct LLVMOpaqueValue, value, slice)
    if (advances(loop, value))
      g_ptr_array_extend_and_steal(steps, steps_of(loop, code, value));
  if (any_of(loop, steps, is_watched))
    return takes_signal(loop, code, steps) || !any_of(loop, code, is_walking);
  return any_of(loop, slice, is_watched) &&
         (any_of(loop, steps, wraps) ||
          !(any_of(loop, slice, is_walking) || compares_count(loop, slice->pdata[0])));
}

enum condition { CONDITION_FIXED, CONDITION_POLLS, CONDITION_ADVANCES };

static enum condition classify(const struct loop *loop, const GPtrArray *slice) {
  enum condition condition = slice->len < MAX_SLICE ? CONDITION_FIXED : CONDITION_POLLS;
  for (unsigned i = 0; i < slice->len; i++) {
    LLVMValueRef value = slice->pdata[i];
    if (advances(loop, value))
      return watches(loop, slice) ? CONDITION_POLLS : CONDITION_ADVANCES;
    if (is_input(value))
      condition = CONDITION_POLLS;
  }
  return closes_in(loop, slice) ? CONDITION_ADVANCES : condition;
}

static enum condition classify_branch(const struct loop *loop, LLVMBasicBlockRef block) {
  g_autoptr(GPtrArray) slice = slice_of(loop, LLVMGetBasicBlockTerminator(block));
  return classify(loop, slice);
}

static bool is_waiting(const struct loop *loop) {
  bool has_exit = false, all_exits_advance = true;
  for (unsigned i = 0; i < loop->blocks->len; i++) {
    LLVMBasicBlockRef block = loop->blocks->pdata[i];
    if (!loop_exits_at(loop, block))
      continue;
    enum condition condition = classify_branch(loop, block);
    if (condition == CONDITION_POLLS &&
        loop_around(loop->forest, LLVMGetBasicBlockTerminator(block)) == loop)
      return true;
    has_exit = true;
    all_exits_advance &= condition == CONDITION_ADVANCES;
  }
  for (unsigned i = 0; i < loop->blocks->len && !all_exits_advance; i++)
    if (classify_branch(loop, loop->blocks->pdata[i]) == CONDITION_POLLS)
      return true;
  return !has_exit;
}

static void guard_if_waiting(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  if (!is_waiting(loop))
    return;
  g_autoptr(ScopedBuilder) builder = builder_before(first_after_phis(loop->header));
  build_barrier(builder, IR_OP_FENCE);
}

void guard_polling_loops(LLVMModuleRef module) {
  visit_loops(module, is_optimized, guard_if_waiting);
}

/* The back end may read a word again in place of keeping a copy, unless the load is volatile. */

static void pin_accesses(LLVMValueRef first, bool only_fixed) {
  for (LLVMValueRef access = first; access; access = LLVMGetNextInstruction(access)) {
    LLVMValueRef address = accessed_address(access);
    if (address && may_change_unseen(access) && !LLVMIsAAllocaInst(base_of(address)) &&
        (!only_fixed || LLVMIsAConstant(address)))
      LLVMSetVolatile(access, true);
  }
}

/* Rotation leaves a copy of the fence and of the test before the loop. */
static void pin_test(const struct loops *loops, LLVMValueRef fence) {
  g_autoptr(GPtrArray) blocks = g_ptr_array_new();
  g_ptr_array_add(blocks, LLVMGetInstructionParent(fence));
  for (unsigned i = 0; i < MIN(blocks->len, MAX_TEST_BLOCKS); i++) {
    if (g_hash_table_lookup(loops->innermost, blocks->pdata[i]) != loop_around(loops, fence))
      continue;
    pin_accesses(i ? LLVMGetFirstInstruction(blocks->pdata[i]) : fence, false);
    ir_list_successors(blocks->pdata[i], blocks);
  }
}

/* An inner loop that walks through memory does not wait for what it finds there. */
static void pin_loop(const struct loop *loop) {
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks)
    pin_accesses(LLVMGetFirstInstruction(block),
                 g_hash_table_lookup(loop->forest->innermost, block) != loop);
}

void pin_polled_accesses(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    struct arena *arena = arena_new();
    GHashTable *pinned = arena_table(arena, NULL, NULL);
    const struct loops *loops = NULL;
    IR_FOR_CODE (fence, function) {
      if (!is_barrier(fence))
        continue;
      loops = loops ? loops : find_loops(arena, function);
      struct loop *loop = loop_around(loops, fence);
      if (!loop)
        pin_test(loops, fence);
      else if (g_hash_table_add(pinned, loop))
        pin_loop(loop);
    }
    arena_free(arena);
  }
}
