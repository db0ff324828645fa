/* Addresses wrap at 64K words, which LLVM's 32-bit pointers do not.
 *
 * An index is sign-extended, so for n from 8000h on LLVM would take p + n to lie below p. Where
 * such a sum may be compared or converted, it is therefore cut to the address space:
 *
 *   end = getelementptr p, n          sum = getelementptr p, n
 *   more = icmp ult p, end       =>   end = llvm.ptrmask(sum, 1FFFFh)
 *                                     more = icmp ult p, end
 *
 * That is what the chip does anyway, so the masks go again once LLVM has had its say, or as soon as
 * the sum turns out to be exact. */
#include "passes.h"

#define MASK "llvm.ptrmask"

enum { ADDRESS_MASK = (IR_BYTES_PER_WORD << IR_BITS_PER_WORD) - 1 };

LLVMValueRef without_address_mask(LLVMValueRef value) {
  return calls_name(value, MASK) ? LLVMGetOperand(value, 0) : value;
}

static bool is_only_accessed(LLVMValueRef address) {
  g_autoptr(GPtrArray) derived = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(derived, address);
  FOR_EACH (struct LLVMOpaqueValue, value, derived) {
    IR_FOR_USES (use, value) {
      LLVMValueRef user = LLVMGetUser(use);
      bool derives = LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) ||
                     LLVMIsASelectInst(user) || calls_name(user, MASK);
      if (!derives && !accessed_address(user) && !LLVMIsAMemIntrinsic(user))
        return false;
      if (derives && g_hash_table_add(seen, user))
        g_ptr_array_add(derived, user);
    }
  }
  return true;
}

/* No object of C has 32K words. What assembly or the linker defines may. */
static bool is_exact(LLVMValueRef sum) {
  LLVMValueRef base = base_of(sum);
  if (LLVMIsAAllocaInst(base) || (LLVMIsAGlobalVariable(base) && !LLVMIsDeclaration(base)))
    return true;
  if (opcode_of(sum) != LLVMGetElementPtr)
    return !LLVMIsAConstantExpr(sum);
  for (int i = 1; i < LLVMGetNumOperands(sum); i++) {
    LLVMValueRef index = LLVMGetOperand(sum, i);
    if (LLVMIsAConstantInt(index) ? LLVMConstIntGetSExtValue(index) < 0 : !LLVMIsAZExtInst(index))
      return false;
  }
  return true;
}

static void add_mask(LLVMValueRef sum) {
  LLVMModuleRef module = LLVMGetGlobalParent(function_of(sum));
  LLVMTypeRef types[] = {LLVMTypeOf(sum), LLVMInt32TypeInContext(ir_context(sum))};
  LLVMValueRef mask = LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(MASK, strlen(MASK)),
                                                  types, G_N_ELEMENTS(types));
  LLVMValueRef operands[] = {sum, LLVMConstInt(types[1], ADDRESS_MASK, false)};
  g_autoptr(ScopedBuilder) builder = builder_before(LLVMGetNextInstruction(sum));
  LLVMValueRef masked = LLVMBuildCall2(builder, LLVMGlobalGetValueType(mask), mask, operands,
                                       G_N_ELEMENTS(operands), "");
  LLVMReplaceAllUsesWith(sum, masked);
  LLVMSetOperand(masked, 0, sum);
}

void mask_addresses(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    if (!is_optimized(function))
      continue;
    IR_FOR_CODE (sum, function) {
      if (!LLVMIsAGetElementPtrInst(sum) || LLVMIsInBounds(sum))
        continue;
      if (is_exact(sum) || is_only_accessed(sum))
        LLVMSetIsInBounds(sum, true);
      else
        add_mask(sum);
    }
  }
}

void unmask_addresses(LLVMModuleRef module, bool all) {
  IR_FOR_FUNCTIONS (function, module) {
    if (!g_str_has_prefix(ir_name(function), MASK))
      continue;
    g_autoptr(GPtrArray) calls = users_of(function);
    FOR_EACH (struct LLVMOpaqueValue, call, calls) {
      LLVMValueRef sum = LLVMGetOperand(call, 0);
      if (all || is_exact(sum) || is_only_accessed(call))
        replace_instruction(call, sum);
    }
  }
}
