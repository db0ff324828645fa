/* Finding, making and replacing values through LLVM's C API. */
#include "c2xx/ir_tools.h"

#include <string.h>

LLVMValueRef ir_first_instruction(LLVMValueRef function) {
  LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
  return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef ir_next_instruction(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  if (next)
    return next;
  LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

void ir_list_successors(void *block, GPtrArray *successors) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
    g_ptr_array_add(successors, LLVMGetSuccessor(terminator, i));
}

LLVMContextRef ir_context(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

const char *ir_name(LLVMValueRef value) {
  size_t length = 0;
  return LLVMGetValueName2(value, &length);
}

void ir_set_name(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

LLVMValueRef ir_find_symbol(LLVMModuleRef module, const char *name) {
  LLVMValueRef symbol = LLVMGetNamedFunction(module, name);
  if (!symbol)
    symbol = LLVMGetNamedGlobal(module, name);
  return symbol ? symbol : LLVMGetNamedGlobalAlias(module, name, strlen(name));
}

void ir_replace_global(LLVMValueRef old, LLVMValueRef replacement) {
  g_autofree char *name = g_strdup(ir_name(old));
  LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(replacement, LLVMTypeOf(old)));
  LLVMDeleteGlobal(old);
  ir_set_name(replacement, name);
}

LLVMValueRef ir_add_image(LLVMModuleRef module, LLVMValueRef contents, const char *name) {
  LLVMValueRef image =
      LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(contents), name, IR_SPACE_PROGRAM);
  LLVMSetInitializer(image, contents);
  LLVMSetGlobalConstant(image, true);
  LLVMSetLinkage(image, LLVMPrivateLinkage);
  LLVMSetUnnamedAddress(image, LLVMGlobalUnnamedAddr);
  LLVMSetAlignment(image, IR_BYTES_PER_WORD);
  return image;
}

const char *ir_asm_text(LLVMValueRef value) {
  if (!LLVMIsACallInst(value) || !LLVMIsAInlineAsm(LLVMGetCalledValue(value)))
    return NULL;
  size_t length = 0;
  return LLVMGetInlineAsmAsmString(LLVMGetCalledValue(value), &length);
}

LLVMValueRef ir_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, unsigned count) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      module, LLVMLookupIntrinsicID(name, strlen(name)), &overload, overload ? 1 : 0);
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

void ir_keep(LLVMModuleRef module, const char *list, const GPtrArray *symbols) {
  if (symbols->len == 0)
    return;
  LLVMTypeRef pointer = LLVMPointerTypeInContext(LLVMGetModuleContext(module), IR_SPACE_DATA);
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  LLVMValueRef old = LLVMGetNamedGlobal(module, list);
  if (old) {
    LLVMValueRef array = LLVMGetInitializer(old);
    for (int i = 0; i < LLVMGetNumOperands(array); i++)
      g_ptr_array_add(members, LLVMGetOperand(array, i));
    LLVMDeleteGlobal(old);
  }
  for (unsigned i = 0; i < symbols->len; i++)
    g_ptr_array_add(members, LLVMConstPointerCast(symbols->pdata[i], pointer));
  LLVMValueRef array = LLVMConstArray2(pointer, (LLVMValueRef *)members->pdata, members->len);
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(array), list);
  LLVMSetInitializer(global, array);
  LLVMSetLinkage(global, LLVMAppendingLinkage);
  LLVMSetSection(global, "llvm.metadata");
}

void ir_make_move_volatile(LLVMValueRef call) {
  LLVMSetOperand(call, LLVMGetNumArgOperands(call) - 1,
                 LLVMConstAllOnes(LLVMInt1TypeInContext(ir_context(call))));
}

void ir_build_timer_mark(LLVMBuilderRef builder) {
  ir_add_flag(ir_call_intrinsic(builder, IR_TIMER_MARK, NULL, NULL, 0), "noduplicate");
}

bool ir_is_legacy(LLVMModuleRef module) {
  return LLVMGetNamedMetadata(module, IR_METADATA_LEGACY, strlen(IR_METADATA_LEGACY));
}
