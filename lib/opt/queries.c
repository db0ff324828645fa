/* Small questions about IR values that several passes ask. */
#include "analyses.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

LLVMOpcode opcode_of(LLVMValueRef value) {
  if (LLVMIsAInstruction(value))
    return LLVMGetInstructionOpcode(value);
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : 0;
}

bool is_pointer_in(LLVMValueRef value, enum ir_address_space space) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == space;
}

bool is_constant_of(LLVMValueRef value, int64_t number) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) == number;
}

LLVMValueRef accessed_address(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction))
    return LLVMGetOperand(instruction, 0);
  return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
}

LLVMValueRef base_of(LLVMValueRef address) {
  while (opcode_of(address) == LLVMGetElementPtr || opcode_of(address) == LLVMAddrSpaceCast ||
         without_address_mask(address) != address)
    address = LLVMGetOperand(address, 0);
  return address;
}

LLVMValueRef callee_of(LLVMValueRef value) {
  return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool calls_name(LLVMValueRef value, const char *prefix) {
  LLVMValueRef callee = callee_of(value);
  return callee && g_str_has_prefix(ir_name(callee), prefix);
}

bool is_real_call(LLVMValueRef value) {
  return LLVMIsACallInst(value) && !LLVMIsAIntrinsicInst(value) && !ir_asm_text(value);
}

bool is_opaque_call(LLVMValueRef value) {
  LLVMValueRef callee = callee_of(value);
  return LLVMIsACallInst(value) && !(callee && ir_has_flag(callee, "speculatable"));
}

bool is_barrier(LLVMValueRef value) {
  const char *text = ir_asm_text(value);
  return text && (!*text || strcmp(text, IR_OP_FENCE) == 0);
}

bool costs_a_call(LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFCmp:
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMSIToFP:
  case LLVMUIToFP:
    return true;
  default:
    return is_real_call(instruction);
  }
}

bool is_free(LLVMValueRef instruction) {
  if (LLVMIsACastInst(instruction))
    return !costs_a_call(instruction);
  return LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction) ||
         LLVMIsAGetElementPtrInst(instruction) ||
         without_address_mask(instruction) != instruction ||
         calls_name(instruction, "llvm.lifetime") || is_barrier(instruction);
}

unsigned function_size(LLVMValueRef function) {
  unsigned size = 0;
  IR_FOR_CODE (instruction, function)
    size += !is_free(instruction);
  return size;
}

LLVMValueRef function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

bool is_local(LLVMValueRef symbol) {
  LLVMLinkage linkage = LLVMGetLinkage(symbol);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool is_optimized(LLVMValueRef function) {
  return !LLVMIsDeclaration(function) && !ir_has_flag(function, "optnone");
}

bool is_for_space(LLVMValueRef function) {
  return is_optimized(function) && ir_has_flag(function, "minsize");
}

bool may_grow(LLVMValueRef function) {
  return is_for_time(function) && !ir_has_tag(function, IR_ATTR_LEAN);
}

bool is_for_time(LLVMValueRef function) {
  return is_optimized(function) && !ir_has_flag(function, "minsize");
}

unsigned size_in_words(LLVMModuleRef module, LLVMTypeRef type) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type) / IR_BYTES_PER_WORD;
}

GPtrArray *users_of(LLVMValueRef value) {
  GPtrArray *users = g_ptr_array_new();
  IR_FOR_USES (use, value)
    g_ptr_array_add(users, LLVMGetUser(use));
  return users;
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement) {
  LLVMReplaceAllUsesWith(instruction, replacement);
  LLVMInstructionEraseFromParent(instruction);
}

LLVMBuilderRef builder_before(LLVMValueRef instruction) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(instruction));
  LLVMPositionBuilderBefore(builder, instruction);
  return builder;
}

void build_barrier(LLVMBuilderRef builder, const char *text) {
  static const char constraints[] = "~{memory}";
  LLVMContextRef context = ir_context(LLVMBasicBlockAsValue(LLVMGetInsertBlock(builder)));
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
  LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
                                       true, false, LLVMInlineAsmDialectATT, false);
  LLVMBuildCall2(builder, type, code, NULL, 0, "");
}

LLVMValueRef copy_variable(LLVMValueRef old, LLVMValueRef contents, enum ir_address_space space) {
  LLVMValueRef copy =
      LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(old), LLVMTypeOf(contents), "", space);
  LLVMSetInitializer(copy, contents);
  LLVMSetLinkage(copy, LLVMGetLinkage(old));
  LLVMSetGlobalConstant(copy, LLVMIsGlobalConstant(old));
  LLVMSetExternallyInitialized(copy, LLVMIsExternallyInitialized(old));
  LLVMSetUnnamedAddress(copy, LLVMGetUnnamedAddress(old));
  LLVMSetAlignment(copy, MAX(LLVMGetAlignment(old), IR_BYTES_PER_WORD));
  if (has_section(old))
    LLVMSetSection(copy, LLVMGetSection(old));
  size_t count = 0;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(old, &count);
  for (unsigned i = 0; i < count; i++)
    LLVMGlobalSetMetadata(copy, LLVMValueMetadataEntriesGetKind(entries, i),
                          LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
  return copy;
}

bool has_section(LLVMValueRef symbol) {
  const char *section = LLVMGetSection(symbol);
  return section && *section;
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

LLVMValueRef sole_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

unsigned parameter_index(LLVMValueRef parameter) {
  unsigned index = 0;
  while ((parameter = LLVMGetPreviousParam(parameter)))
    index++;
  return index;
}

void move_before(LLVMValueRef instruction, LLVMValueRef place) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(place));
  LLVMPositionBuilder(builder, LLVMGetInstructionParent(place), place);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
  LLVMInstructionRemoveFromParent(instruction);
  LLVMInsertIntoBuilder(builder, instruction);
  LLVMDisposeBuilder(builder);
}

bool has_delay(LLVMValueRef function) {
  IR_FOR_CODE (instruction, function) {
    const char *text = ir_asm_text(instruction);
    if (text ? g_str_has_prefix(text, IR_OP_DELAY) || g_str_has_prefix(text, IR_OP_SPIN)
             : calls_name(instruction, IR_TIMER_MARK))
      return true;
  }
  return false;
}
