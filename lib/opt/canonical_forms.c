/* Forms that LLVM prefers and that cost extra instructions here. They are undone last, since its
 * passes would bring them back. */
#include "passes.h"

/* A switch on a value that is known to be small tests only its low bits, which takes a mask. */
static void widen_switch(LLVMValueRef dispatch) {
  LLVMValueRef narrow = LLVMIsATruncInst(LLVMGetOperand(dispatch, 0));
  if (!narrow || LLVMGetIntTypeWidth(LLVMTypeOf(narrow)) >= IR_BITS_PER_WORD ||
      (!LLVMGetNUW(narrow) && !LLVMGetNSW(narrow)))
    return;
  LLVMValueRef wide = LLVMGetOperand(narrow, 0);
  LLVMSetOperand(dispatch, 0, wide);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(dispatch); i++) {
    LLVMValueRef label = ir_switch_case_value(dispatch, i);
    uint64_t value = LLVMGetNUW(narrow) ? LLVMConstIntGetZExtValue(label)
                                        : (uint64_t)LLVMConstIntGetSExtValue(label);
    ir_set_switch_case_value(dispatch, i, LLVMConstInt(LLVMTypeOf(wide), value, true));
  }
}

/* A comparison in another block would be kept as a 0 or 1, which takes longer to make and to test
 * than comparing a word again. */
static void repeat_comparison(LLVMValueRef user) {
  LLVMValueRef test = LLVMIsAICmpInst(LLVMGetOperand(user, 0));
  if (!test || LLVMGetInstructionParent(test) == LLVMGetInstructionParent(user))
    return;
  LLVMValueRef left = LLVMGetOperand(test, 0), right = LLVMGetOperand(test, 1);
  if (LLVMTypeOf(left) != LLVMInt16TypeInContext(ir_context(left)) &&
      LLVMGetTypeKind(LLVMTypeOf(left)) != LLVMPointerTypeKind)
    return;
  g_autoptr(ScopedBuilder) builder = builder_before(user);
  LLVMSetOperand(user, 0, LLVMBuildICmp(builder, LLVMGetICmpPredicate(test), left, right, ""));
}

/* A choice between two members becomes a choice between their offsets, in bytes. */
static void choose_offset_in_words(LLVMValueRef gep) {
  LLVMContextRef context = ir_context(gep);
  LLVMValueRef base = LLVMGetOperand(gep, 0);
  LLVMValueRef choice = LLVMIsASelectInst(LLVMGetOperand(gep, LLVMGetNumOperands(gep) - 1));
  if (!choice || LLVMGetGEPSourceElementType(gep) != LLVMInt8TypeInContext(context))
    return;
  LLVMValueRef words[2];
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef bytes = LLVMIsAConstantInt(LLVMGetOperand(choice, i + 1));
    if (!bytes)
      return;
    words[i] =
        LLVMConstInt(LLVMTypeOf(bytes), LLVMConstIntGetSExtValue(bytes) / IR_BYTES_PER_WORD, true);
  }
  g_autoptr(ScopedBuilder) builder = builder_before(gep);
  LLVMValueRef index = LLVMBuildSelect(builder, LLVMGetOperand(choice, 0), words[0], words[1], "");
  LLVMReplaceAllUsesWith(
      gep, LLVMBuildGEP2(builder, LLVMInt16TypeInContext(context), base, &index, 1, ""));
}

/* A test for lying outside a short range compares with a number near 10000h, as in x - 58 < FFF6h
 * for what is no digit. Counting from the range's start gives a short one: x - 48 > 9. */
static void count_from_range(LLVMValueRef test) {
  LLVMValueRef sum = LLVMGetOperand(test, 0), limit = LLVMIsAConstantInt(LLVMGetOperand(test, 1));
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  if (!limit || LLVMConstIntGetSExtValue(limit) >= -1 || opcode_of(sum) != LLVMAdd ||
      !sole_user(sum) || !LLVMIsAConstantInt(LLVMGetOperand(sum, 1)) ||
      (predicate != LLVMIntULT && predicate != LLVMIntUGT))
    return;
  LLVMValueRef first =
      LLVMConstAdd(limit, LLVMConstInt(LLVMTypeOf(limit), predicate == LLVMIntUGT, false));
  g_autoptr(ScopedBuilder) builder = builder_before(test);
  LLVMValueRef offset = LLVMBuildAdd(builder, LLVMGetOperand(sum, 0),
                                     LLVMConstSub(LLVMGetOperand(sum, 1), first), "");
  LLVMReplaceAllUsesWith(test,
                         LLVMBuildICmp(builder, predicate == LLVMIntULT ? LLVMIntUGE : LLVMIntULT,
                                       offset, LLVMConstNeg(first), ""));
}

static void undo_form(LLVMValueRef instruction) {
  if (LLVMIsASwitchInst(instruction))
    widen_switch(instruction);
  else if (LLVMIsAICmpInst(instruction))
    count_from_range(instruction);
  else if (LLVMIsAGetElementPtrInst(instruction))
    choose_offset_in_words(instruction);
  else if (LLVMIsABranchInst(instruction) || LLVMIsASelectInst(instruction))
    repeat_comparison(instruction);
}

/* What is left unused is removed afterwards. */
void undo_canonical_forms(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    if (is_optimized(function))
      IR_FOR_CODE (instruction, function)
        undo_form(instruction);
}
