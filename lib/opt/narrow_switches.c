/* Switches that LLVM has narrowed.
 *
 * If a value is known to be small, LLVM switches on its low 8 bits or fewer, which here takes a
 * mask or a sign extension. Where the truncation is marked as losing nothing, this undoes it. */
#include "optimizer.h"

static void widen_switch(LLVMValueRef dispatch) {
  LLVMValueRef narrow = LLVMIsATruncInst(LLVMGetOperand(dispatch, 0));
  if (!narrow || LLVMGetIntTypeWidth(LLVMTypeOf(narrow)) >= IR_BITS_PER_WORD ||
      (!LLVMGetNUW(narrow) && !LLVMGetNSW(narrow)))
    return;
  LLVMValueRef wide = LLVMGetOperand(narrow, 0);
  LLVMSetOperand(dispatch, 0, wide);
  for (int i = 2; i < LLVMGetNumOperands(dispatch); i += 2) {
    LLVMValueRef label = LLVMGetOperand(dispatch, i);
    uint64_t value = LLVMGetNUW(narrow) ? LLVMConstIntGetZExtValue(label)
                                        : (uint64_t)LLVMConstIntGetSExtValue(label);
    LLVMSetOperand(dispatch, i, LLVMConstInt(LLVMTypeOf(wide), value, true));
  }
}

void widen_narrow_switches(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_BLOCKS (block, function)
      if (LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block)))
        widen_switch(LLVMGetBasicBlockTerminator(block));
}
