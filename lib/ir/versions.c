/* What differs between the versions of LLVM, and of the C library, that c2xx works with. */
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

/* LLVM's only use of anything newer than glibc 2.34, for names of temporary files and the like.
 * Without it the tarball also runs on the distributions of 2022. */
uint32_t arc4random(void) {
  return g_random_int();
}
