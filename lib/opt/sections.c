/* What lies in a section of the user's.
 *
 * A device or another program may be on the other side of a variable there, and count on every
 * word. A function there may have to run while the rest of program memory cannot be read, as when
 * it programs the flash. */
#include "passes.h"

void keep_variables_in_sections(LLVMModuleRef module) {
  g_autoptr(GPtrArray) variables = g_ptr_array_new();
  IR_FOR_GLOBALS (variable, module)
    if (has_section(variable) && is_local(variable))
      g_ptr_array_add(variables, variable);
  ir_keep(module, IR_COMPILER_USED, variables);
}

/* The initializer of a local array, or a table that the optimizer has made. */
static bool is_made_up(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) && is_pointer_in(value, IR_SPACE_PROGRAM) &&
         LLVMGetLinkage(value) == LLVMPrivateLinkage && !has_section(value) &&
         LLVMGetUnnamedAddress(value) == LLVMGlobalUnnamedAddr;
}

/* `address` with its base replaced. */
static LLVMValueRef rebase(LLVMValueRef address, LLVMValueRef base) {
  if (opcode_of(address) != LLVMGetElementPtr)
    return LLVMConstPointerCast(base, LLVMTypeOf(address));
  unsigned count = LLVMGetNumOperands(address) - 1;
  g_autofree LLVMValueRef *indexes = g_new(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    indexes[i] = LLVMGetOperand(address, i + 1);
  return LLVMConstGEP2(LLVMGetGEPSourceElementType(address),
                       rebase(LLVMGetOperand(address, 0), base), indexes, count);
}

static void bring_constants(LLVMValueRef function) {
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  IR_FOR_CODE (instruction, function) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i), image = base_of(operand);
      if (!LLVMIsAConstant(operand) || !is_made_up(image))
        continue;
      if (!g_hash_table_contains(copies, image)) {
        LLVMValueRef copy =
            ir_add_image(LLVMGetGlobalParent(function), LLVMGetInitializer(image), "image");
        LLVMSetSection(copy, LLVMGetSection(function));
        g_hash_table_insert(copies, image, copy);
      }
      LLVMSetOperand(instruction, i, rebase(operand, g_hash_table_lookup(copies, image)));
    }
  }
}

void bring_constants_to_sections(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    if (has_section(function))
      bring_constants(function);
}
