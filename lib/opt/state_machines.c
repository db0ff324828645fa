/* A switch in a loop, on a state that its own cases set to constants.
 *
 *   for (;; s++)                               word: if (*++s != ' ') goto word;
 *     switch (state) {                   =>    gap:  if (*++s == ' ') goto gap;
 *     case WORD: if (*s == ' ') state = GAP;
 *
 * LLVM copies the rest of the loop for each next state, and so removes the dispatch. This chooses
 * the functions where that pays, and gives each state the form of a constant. */
#include "heat.h"
#include "passes.h"

enum { MAX_LOOP_BLOCKS = 80, MIN_HEAT = 4, MAX_DEPTH = 2 };

#define TAG_THREADED "c2xx-threaded"

/* LLVM has turned `test ? 1 : 0` and its kin into arithmetic. This finds the test. */
static LLVMValueRef test_behind(LLVMValueRef value, unsigned depth_left) {
  if (LLVMTypeOf(value) == LLVMInt1TypeInContext(ir_context(value)))
    return value;
  bool is_unary = LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) ||
                  (LLVMIsABinaryOperator(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 1)));
  return is_unary && depth_left ? test_behind(LLVMGetOperand(value, 0), depth_left - 1) : NULL;
}

/* The builder folds each step. */
static LLVMValueRef value_if(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef test,
                             bool holds) {
  if (value == test)
    return LLVMConstInt(LLVMTypeOf(test), holds, false);
  LLVMValueRef operand = value_if(builder, LLVMGetOperand(value, 0), test, holds);
  return LLVMIsACastInst(value)
             ? LLVMBuildCast(builder, opcode_of(value), operand, LLVMTypeOf(value), "")
             : LLVMBuildBinOp(builder, opcode_of(value), operand, LLVMGetOperand(value, 1), "");
}

static void restore_select(LLVMValueRef merge, unsigned index) {
  LLVMValueRef next = LLVMIsAInstruction(LLVMGetOperand(merge, index));
  LLVMValueRef test = next ? test_behind(next, MAX_DEPTH) : NULL;
  if (!test || test == next)
    return;
  g_autoptr(ScopedBuilder) builder = builder_before(next);
  LLVMValueRef if_true = value_if(builder, next, test, true);
  LLVMValueRef if_false = value_if(builder, next, test, false);
  LLVMReplaceAllUsesWith(next, LLVMBuildSelect(builder, test, if_true, if_false, ""));
}

/* Whether each value that the state can get in the loop is a constant. */
static bool expose_states(const struct loop *loop, LLVMValueRef state) {
  g_autoptr(GPtrArray) merges = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(merges, state);
  FOR_EACH (struct LLVMOpaqueValue, merge, merges) {
    if (!loop_computes(loop, merge) || !g_hash_table_add(seen, merge))
      continue;
    if (!LLVMIsAPHINode(merge) && !LLVMIsASelectInst(merge))
      return false;
    for (int i = LLVMIsASelectInst(merge) != NULL; i < LLVMGetNumOperands(merge); i++) {
      restore_select(merge, i);
      g_ptr_array_add(merges, LLVMGetOperand(merge, i));
    }
  }
  return true;
}

static bool has_machine(struct arena *arena, const struct heat *heat, LLVMValueRef function) {
  const struct loops *loops = NULL;
  bool found = false;
  IR_FOR_BLOCKS (block, function) {
    LLVMValueRef dispatch = LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block));
    if (!dispatch || !LLVMIsAPHINode(LLVMGetOperand(dispatch, 0)))
      continue;
    loops = loops ? loops : find_loops(arena, function);
    const struct loop *loop = loop_around(loops, dispatch);
    if (loop && loop->blocks->len > MAX_LOOP_BLOCKS)
      return false;
    found |= loop && heat_of(heat, dispatch) >= MIN_HEAT &&
             expose_states(loop, LLVMGetOperand(dispatch, 0));
  }
  return found;
}

static bool is_chosen(LLVMValueRef function) {
  return ir_has_tag(function, TAG_THREADED);
}

void thread_state_machines(LLVMModuleRef module, unsigned level) {
  struct arena *arena = arena_new();
  const struct heat *heat = find_heat(arena, module, level == LEVEL_WHOLE_PROGRAM);
  IR_FOR_FUNCTIONS (function, module)
    if (is_for_time(function) && has_machine(arena, heat, function))
      ir_add_tag(function, TAG_THREADED, "");
  arena_free(arena);
  run_passes_on(module, is_chosen, "dce,dfa-jump-threading");
  IR_FOR_FUNCTIONS (function, module)
    ir_remove_tag(function, TAG_THREADED);
}
