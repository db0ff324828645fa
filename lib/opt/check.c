/* The rules of ir.h, checked.
 *
 * LLVM's verifier accepts IR that means nothing on a word machine, and the back end could only
 * guess at it. A plain pointer in memory is the worst: it is two words wide, and silently moves
 * whatever follows it. */
#include "passes.h"

#include <llvm-c/Analysis.h>

/* Whether memory can hold `type`. Bytes and bits can be allocated, but not accessed. */
static bool fits_memory(LLVMTypeRef type, bool is_accessed) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return !is_accessed || LLVMGetIntTypeWidth(type) % IR_BITS_PER_WORD == 0;
  case LLVMFloatTypeKind:
    return true;
  case LLVMPointerTypeKind:
    return LLVMGetPointerAddressSpace(type) == IR_SPACE_STORED;
  case LLVMArrayTypeKind:
    return fits_memory(LLVMGetElementType(type), is_accessed);
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      if (!fits_memory(LLVMStructGetTypeAtIndex(type, i), is_accessed))
        return false;
    return true;
  default:
    return false;
  }
}

static bool is_odd(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) % IR_BYTES_PER_WORD != 0;
}

static bool is_integer_of(LLVMTypeRef type, unsigned bits) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == bits;
}

/* Each function below returns the rule that is broken, or NULL. */

static const char *check_access(LLVMValueRef access) {
  bool is_store = LLVMIsAStoreInst(access);
  LLVMValueRef address = accessed_address(access);
  if (is_pointer_in(address, IR_SPACE_STORED))
    return "access through a stored pointer";
  if (is_store && is_pointer_in(address, IR_SPACE_PROGRAM))
    return "store to program space";
  LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access);
  return fits_memory(type, true) ? NULL : "access that is not of whole words";
}

static const char *check_block_move(LLVMValueRef call) {
  LLVMValueRef length = LLVMGetOperand(call, 2);
  if (!LLVMIsAConstantInt(length) || is_odd(length))
    return "block move that is not of a known number of words";
  return is_pointer_in(LLVMGetOperand(call, 0), IR_SPACE_DATA) ? NULL : "store to program space";
}

static const char *check_indexing(LLVMValueRef gep) {
  if (is_pointer_in(gep, IR_SPACE_STORED))
    return "arithmetic on a stored pointer";
  bool counts_bytes = is_integer_of(LLVMGetGEPSourceElementType(gep), CHAR_BIT);
  return counts_bytes && is_odd(LLVMGetOperand(gep, 1)) ? "odd offset" : NULL;
}

static const char *check_operation(LLVMValueRef value) {
  switch (opcode_of(value)) {
  case LLVMLoad:
  case LLVMStore:
    return check_access(value);
  case LLVMAlloca:
    return fits_memory(LLVMGetAllocatedType(value), false) ? NULL : "plain pointer in memory";
  case LLVMGetElementPtr:
    return check_indexing(value);
  case LLVMPtrToInt:
    return is_pointer_in(LLVMGetOperand(value, 0), IR_SPACE_STORED) ? "stored pointer as an integer"
                                                                    : NULL;
  case LLVMIntToPtr:
    return is_pointer_in(value, IR_SPACE_STORED) ? "integer as a stored pointer" : NULL;
  default:
    if (LLVMIsAMemIntrinsic(value))
      return check_block_move(value);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMVectorTypeKind || kind == LLVMDoubleTypeKind ? "type that the chip lacks"
                                                                    : NULL;
  }
}

/* With the constants that it is made of. */
static const char *check_value(LLVMValueRef value) {
  const char *broken = check_operation(value);
  for (int i = 0; !broken && i < LLVMGetNumOperands(value); i++) {
    LLVMValueRef operand = LLVMGetOperand(value, i);
    if (LLVMIsAConstantExpr(operand) || LLVMIsAConstantArray(operand) ||
        LLVMIsAConstantStruct(operand))
      broken = check_value(operand);
  }
  return broken;
}

static const char *check_variable(LLVMValueRef variable) {
  if (LLVMGetLinkage(variable) == LLVMAppendingLinkage)
    return NULL;
  if (!fits_memory(LLVMGlobalGetValueType(variable), true))
    return "variable that is not of whole words, or holds a plain pointer";
  return check_value(variable);
}

static const char *check_attributes(LLVMValueRef function) {
  bool has_all = ir_has_tag(function, "no-builtins") && ir_has_flag(function, "noimplicitfloat") &&
                 ir_has_flag(function, "null_pointer_is_valid");
  return has_all || LLVMIsDeclaration(function) ? NULL
                                                : "function without the machine's attributes";
}

static char *complain(const char *broken, LLVMValueRef symbol, LLVMValueRef value) {
  if (!broken)
    return NULL;
  char *text = LLVMPrintValueToString(value);
  char *complaint = g_strdup_printf("%s, in %s:\n%s", broken, ir_name(symbol), text);
  LLVMDisposeMessage(text);
  return complaint;
}

static char *check_function(LLVMValueRef function) {
  char *complaint = complain(check_attributes(function), function, function);
  IR_FOR_CODE (instruction, function)
    complaint = complaint ? complaint : complain(check_value(instruction), function, instruction);
  return complaint;
}

/* Returns the first fault, which the caller frees, or NULL. */
static char *check_module(LLVMModuleRef module) {
  char *message = NULL;
  bool is_invalid = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
  char *complaint = is_invalid ? g_strdup(message) : NULL;
  LLVMDisposeMessage(message);
  if (!complaint && strcmp(LLVMGetDataLayoutStr(module), IR_DATA_LAYOUT) != 0)
    complaint = g_strdup("the data layout is not " IR_DATA_LAYOUT);
  IR_FOR_GLOBALS (variable, module)
    complaint = complaint ? complaint : complain(check_variable(variable), variable, variable);
  IR_FOR_FUNCTIONS (function, module)
    complaint = complaint ? complaint : check_function(function);
  return complaint ? g_strchomp(complaint) : NULL;
}

void check_rules(LLVMModuleRef module, const char *when) {
  g_autofree char *complaint = check_module(module);
  if (complaint)
    internal_error("invalid IR %s: %s", when, complaint);
}

void opt_check(LLVMModuleRef module, const char *path, struct diagnostics *diag) {
  g_autofree char *complaint = check_module(module);
  if (complaint)
    diag_error(diag, IN_FILE(path), "invalid IR: %s", complaint);
}
