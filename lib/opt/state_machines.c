/* Branches on a value that the code before them has set to one of a few constants: a flag, or the
 * state of a machine in a loop.
 *
 *   for (;; s++)                               word: if (*++s != ' ') goto word;
 *     switch (state) {                   =>    gap:  if (*++s == ' ') goto gap;
 *     case WORD: if (*s == ' ') state = GAP;
 *
 * LLVM leads each way straight to where it will go, copying what lies between. This gives the
 * values the form of constants, and chooses the machines that are worth their copies. */
#include "heat.h"
#include "passes.h"

enum { MAX_LOOP_BLOCKS = 80, MIN_HEAT = 4, MAX_DEPTH = 2 };

#define TAG_THREADED "c2xx-threaded"

static bool is_sign_bit(LLVMValueRef value) {
  LLVMValueRef count = opcode_of(value) == LLVMLShr ? LLVMGetOperand(value, 1) : NULL;
  return count && LLVMIsAConstantInt(count) &&
         LLVMConstIntGetZExtValue(count) + 1 == LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

/* LLVM has turned `test ? 1 : 0` and its kin into arithmetic. This finds the bit. */
static LLVMValueRef bit_behind(LLVMValueRef value, unsigned depth_left) {
  if (LLVMTypeOf(value) == LLVMInt1TypeInContext(ir_context(value)) || is_sign_bit(value))
    return value;
  bool is_unary = LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) ||
                  (LLVMIsABinaryOperator(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 1)));
  return is_unary && depth_left ? bit_behind(LLVMGetOperand(value, 0), depth_left - 1) : NULL;
}

/* The builder folds each step. */
static LLVMValueRef value_if(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef bit,
                             bool is_set) {
  if (value == bit)
    return LLVMConstInt(LLVMTypeOf(bit), is_set, false);
  LLVMValueRef operand = value_if(builder, LLVMGetOperand(value, 0), bit, is_set);
  return LLVMIsACastInst(value)
             ? LLVMBuildCast(builder, opcode_of(value), operand, LLVMTypeOf(value), "")
             : LLVMBuildBinOp(builder, opcode_of(value), operand, LLVMGetOperand(value, 1), "");
}

static void restore_select(LLVMValueRef merge, unsigned index) {
  LLVMValueRef next = LLVMIsAInstruction(LLVMGetOperand(merge, index));
  LLVMValueRef bit = next && !LLVMIsAPHINode(next) ? bit_behind(next, MAX_DEPTH) : NULL;
  if (!bit || !sole_user(next))
    return;
  g_autoptr(ScopedBuilder) builder = builder_before(LLVMGetNextInstruction(next));
  LLVMValueRef test = is_sign_bit(bit) ? LLVMBuildICmp(builder, LLVMIntSLT, LLVMGetOperand(bit, 0),
                                                       LLVMConstNull(LLVMTypeOf(bit)), "")
                                       : bit;
  LLVMValueRef if_set = value_if(builder, next, bit, true);
  LLVMValueRef if_clear = value_if(builder, next, bit, false);
  LLVMSetOperand(merge, index, LLVMBuildSelect(builder, test, if_set, if_clear, ""));
}

/* The phi that the block tests and does nothing else with, or NULL. */
static LLVMValueRef tested_flag(LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
  LLVMValueRef test = branch && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
  LLVMValueRef flag = test && LLVMIsAICmpInst(test) && LLVMIsAConstant(LLVMGetOperand(test, 1))
                          ? LLVMGetOperand(test, 0)
                          : NULL;
  return flag && LLVMIsAPHINode(flag) && LLVMGetInstructionParent(flag) == block && sole_user(flag)
             ? flag
             : NULL;
}

void thread_flags(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    IR_FOR_BLOCKS (block, function) {
      LLVMValueRef flag = is_optimized(function) ? tested_flag(block) : NULL;
      for (unsigned i = 0; flag && i < LLVMCountIncoming(flag); i++)
        restore_select(flag, i);
    }
  }
  run_passes_on(module, is_optimized, "jump-threading");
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
    if (may_grow(function) && has_machine(arena, heat, function))
      ir_add_tag(function, TAG_THREADED, "");
  arena_free(arena);
  run_passes_on(module, is_chosen, "dce,dfa-jump-threading");
  IR_FOR_FUNCTIONS (function, module)
    ir_remove_tag(function, TAG_THREADED);
}
