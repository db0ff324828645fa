/* Pointer variables that have left memory.
 *
 * When LLVM turns a pointer variable into SSA values, its phis have the stored type, with a cast at
 * each use and each assignment. The casts hide that a pointer walks through an array, from LLVM's
 * loop analysis and from the back end's. This gives such phis and selects the plain type. It also
 * folds the cast of a stored null, which LLVM does not know to be null. */
#include "passes.h"

/* Whether a cast beside the phi or select shows that it points into program space. */
static bool points_to_program(LLVMValueRef merge) {
  IR_FOR_USES (use, merge)
    if (LLVMIsAAddrSpaceCastInst(LLVMGetUser(use)) &&
        is_pointer_in(LLVMGetUser(use), IR_SPACE_PROGRAM))
      return true;
  for (int i = 0; i < LLVMGetNumOperands(merge); i++) {
    LLVMValueRef operand = LLVMGetOperand(merge, i);
    if (opcode_of(operand) == LLVMAddrSpaceCast &&
        is_pointer_in(LLVMGetOperand(operand, 0), IR_SPACE_PROGRAM))
      return true;
  }
  return false;
}

static LLVMValueRef unstore(LLVMValueRef stored, LLVMTypeRef type, LLVMValueRef before) {
  if (LLVMIsAConstantPointerNull(stored))
    return LLVMConstNull(type);
  if (opcode_of(stored) == LLVMAddrSpaceCast && LLVMTypeOf(LLVMGetOperand(stored, 0)) == type)
    return LLVMGetOperand(stored, 0);
  g_autoptr(ScopedBuilder) builder = builder_before(before);
  return LLVMBuildAddrSpaceCast(builder, stored, type, "");
}

/* Several edges from one block must bring the same value. */
static LLVMValueRef unstore_incoming(LLVMValueRef old, LLVMValueRef phi, unsigned index) {
  LLVMBasicBlockRef block = LLVMGetIncomingBlock(old, index);
  for (unsigned i = 0; i < index; i++)
    if (LLVMGetIncomingBlock(phi, i) == block)
      return LLVMGetIncomingValue(phi, i);
  return unstore(LLVMGetIncomingValue(old, index), LLVMTypeOf(phi),
                 LLVMGetBasicBlockTerminator(block));
}

static LLVMValueRef build_plain_merge(LLVMValueRef old, LLVMTypeRef type) {
  g_autoptr(ScopedBuilder) builder = builder_before(old);
  if (LLVMIsASelectInst(old)) {
    LLVMValueRef if_true = unstore(LLVMGetOperand(old, 1), type, old);
    return LLVMBuildSelect(builder, LLVMGetOperand(old, 0), if_true,
                           unstore(LLVMGetOperand(old, 2), type, old), "");
  }
  LLVMValueRef phi = LLVMBuildPhi(builder, type, "");
  for (unsigned i = 0; i < LLVMCountIncoming(old); i++) {
    LLVMValueRef value = unstore_incoming(old, phi, i);
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(old, i);
    LLVMAddIncoming(phi, &value, &block, 1);
  }
  return phi;
}

static void retype_merge(LLVMValueRef old) {
  enum ir_address_space space = points_to_program(old) ? IR_SPACE_PROGRAM : IR_SPACE_DATA;
  LLVMValueRef plain = build_plain_merge(old, LLVMPointerTypeInContext(ir_context(old), space));
  g_autoptr(ScopedBuilder) builder =
      builder_before(LLVMIsAPHINode(old) ? first_after_phis(LLVMGetInstructionParent(old)) : old);
  replace_instruction(old, LLVMBuildAddrSpaceCast(builder, plain, LLVMTypeOf(old), ""));
}

static void fold_casts(LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef cast = LLVMGetOperand(instruction, i);
    if (opcode_of(cast) != LLVMAddrSpaceCast || is_pointer_in(cast, IR_SPACE_STORED))
      continue;
    LLVMValueRef stored = LLVMGetOperand(cast, 0);
    if (LLVMIsAConstantPointerNull(stored))
      LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(cast)));
    else if (opcode_of(stored) == LLVMAddrSpaceCast &&
             LLVMTypeOf(LLVMGetOperand(stored, 0)) == LLVMTypeOf(cast))
      LLVMSetOperand(instruction, i, LLVMGetOperand(stored, 0));
  }
}

void unstore_pointers(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    if (!is_optimized(function))
      continue;
    g_autoptr(GPtrArray) merges = g_ptr_array_new();
    IR_FOR_CODE (instruction, function)
      if ((LLVMIsAPHINode(instruction) || LLVMIsASelectInst(instruction)) &&
          is_pointer_in(instruction, IR_SPACE_STORED))
        g_ptr_array_add(merges, instruction);
    for (unsigned i = 0; i < merges->len; i++)
      retype_merge(merges->pdata[i]);
    IR_FOR_CODE (instruction, function)
      fold_casts(instruction);
  }
}

static bool is_cast_address(LLVMValueRef address) {
  while (opcode_of(address) == LLVMGetElementPtr)
    address = LLVMGetOperand(address, 0);
  return opcode_of(address) == LLVMAddrSpaceCast;
}

/* LLVM's memcpyopt looks through casts, and would then copy through a stored pointer, which no
 * longer says which memory it points into. */
bool may_forward_block_moves(LLVMValueRef function) {
  bool has_moves = false;
  IR_FOR_CODE (move, function) {
    if (!LLVMIsAMemIntrinsic(move))
      continue;
    if (is_cast_address(LLVMGetOperand(move, 0)) || is_cast_address(LLVMGetOperand(move, 1)))
      return false;
    has_moves = true;
  }
  return has_moves && is_optimized(function);
}
