/* What differs between the versions of LLVM's C API that c2xx builds with. */
#include "c2xx/ir_tools.h"

#include <llvm/Config/llvm-config.h>

LLVMValueRef ir_switch_case_value(LLVMValueRef instruction, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
  return LLVMGetSwitchCaseValue(instruction, successor);
#else
  return LLVMGetOperand(instruction, 2 * successor);
#endif
}

void ir_set_switch_case_value(LLVMValueRef instruction, unsigned successor, LLVMValueRef value) {
#if LLVM_VERSION_MAJOR >= 22
  LLVMSetSwitchCaseValue(instruction, successor, value);
#else
  LLVMSetOperand(instruction, 2 * successor, value);
#endif
}
