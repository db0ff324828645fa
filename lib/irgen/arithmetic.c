/* C's operators and conversions on values.
 *
 * Signed arithmetic wraps, as it did in the unoptimized builds that old firmware was tested with. A
 * pointer value holds twice the word address, so it is shifted on its way to and from integers. */
#include "generator.h"

static LLVMValueRef pointer_to_index(struct generator *gen, LLVMValueRef pointer) {
  return LLVMBuildPtrToInt(gen->builder, pointer, gen->index, "");
}

LLVMValueRef pointer_to_word(struct generator *gen, LLVMValueRef pointer) {
  LLVMValueRef address =
      LLVMBuildLShr(gen->builder, pointer_to_index(gen, pointer), index_constant(gen, 1), "");
  return LLVMBuildTrunc(gen->builder, address, gen->word, "");
}

static LLVMValueRef word_to_pointer(struct generator *gen, LLVMValueRef word, LLVMTypeRef type) {
  LLVMValueRef address = LLVMBuildZExt(gen->builder, word, gen->index, "");
  address = LLVMBuildShl(gen->builder, address, index_constant(gen, 1), "");
  return LLVMBuildIntToPtr(gen->builder, address, type, "");
}

/* A one-word result goes through long, so that a negative value made unsigned wraps. */
static LLVMValueRef float_to_integer(struct generator *gen, LLVMValueRef value,
                                     const struct type *to) {
  LLVMTypeRef type = value_type(gen, to);
  if (type == gen->word)
    return LLVMBuildTrunc(gen->builder, LLVMBuildFPToSI(gen->builder, value, gen->index, ""), type,
                          "");
  return LLVMBuildCast(gen->builder, type_is_signed(to) ? LLVMFPToSI : LLVMFPToUI, value, type, "");
}

static LLVMValueRef convert_words(struct generator *gen, LLVMValueRef value,
                                  const struct type *from, const struct type *to) {
  LLVMBuilderRef builder = gen->builder;
  LLVMTypeRef type = value_type(gen, to);
  bool is_signed = type_is_signed(from);
  if (LLVMTypeOf(value) == type)
    return value;
  if (from->kind == TYPE_POINTER)
    return to->kind == TYPE_POINTER
               ? LLVMBuildAddrSpaceCast(builder, value, type, "")
               : LLVMBuildIntCast2(builder, pointer_to_word(gen, value), type, false, "");
  if (to->kind == TYPE_POINTER)
    return word_to_pointer(gen, LLVMBuildIntCast2(builder, value, gen->word, false, ""), type);
  if (type_is_floating(from))
    return float_to_integer(gen, value, to);
  if (type_is_floating(to))
    return LLVMBuildCast(builder, is_signed ? LLVMSIToFP : LLVMUIToFP, value, type, "");
  return LLVMBuildIntCast2(builder, value, type, is_signed, "");
}

LLVMValueRef build_conversion(struct generator *gen, LLVMValueRef value, const struct type *from,
                              const struct type *to) {
  if (to->kind == TYPE_BOOL)
    return LLVMBuildZExt(gen->builder, build_is_nonzero(gen, from, value), gen->word, "");
  return cut_to_octet(gen, convert_words(gen, cut_to_octet(gen, value, from), from, to), to);
}

/* The index is sign-extended whatever its C type, because addresses wrap at 64K words. So a
 * negative one may stand for a count from 8000h on, and only a positive constant is `inbounds`. */
static LLVMValueRef move_pointer(struct generator *gen, bool backward, const struct type *type,
                                 LLVMValueRef pointer, LLVMValueRef count) {
  LLVMValueRef index = LLVMBuildSExt(gen->builder, count, gen->index, "");
  if (backward)
    index = LLVMBuildNSWNeg(gen->builder, index, "");
  bool is_exact = LLVMIsAConstantInt(count) && LLVMConstIntGetSExtValue(count) >= 0;
  return (is_exact ? LLVMBuildInBoundsGEP2 : LLVMBuildGEP2)(
      gen->builder, memory_type(gen, type->base), pointer, &index, 1, "");
}

LLVMValueRef build_pointer_difference(struct generator *gen, const struct type *type,
                                      LLVMValueRef left, LLVMValueRef right) {
  LLVMBuilderRef builder = gen->builder;
  LLVMValueRef minuend = pointer_to_index(gen, left);
  LLVMValueRef bytes = LLVMBuildSub(builder, minuend, pointer_to_index(gen, right), "");
  LLVMValueRef words = LLVMBuildAShr(builder, bytes, index_constant(gen, 1), "");
  words = LLVMBuildTrunc(builder, words, gen->word, "");
  unsigned element_words = type_size_words(type->base);
  if (element_words == 1)
    return words;
  return LLVMBuildExactSDiv(builder, words, word_constant(gen, element_words), "");
}

/* The chip takes a count modulo the width. LLVM takes a larger one, once it is known, as leave to
 * delete the code around it, and old code has them: a rotation by 0 shifts by the width. */
static LLVMValueRef build_shift(struct generator *gen, LLVMOpcode opcode, LLVMValueRef value,
                                LLVMValueRef count) {
  LLVMTypeRef type = LLVMTypeOf(value);
  count = LLVMBuildAnd(gen->builder, count, word_constant(gen, LLVMGetIntTypeWidth(type) - 1), "");
  count = LLVMBuildIntCast2(gen->builder, count, type, false, "");
  return LLVMBuildBinOp(gen->builder, opcode, value, count, "");
}

static const struct {
  LLVMOpcode if_signed, if_unsigned, if_floating;
} opcodes[] = {
    [EXPR_ADD] = {LLVMAdd, LLVMAdd, LLVMFAdd},
    [EXPR_SUBTRACT] = {LLVMSub, LLVMSub, LLVMFSub},
    [EXPR_MULTIPLY] = {LLVMMul, LLVMMul, LLVMFMul},
    [EXPR_DIVIDE] = {LLVMSDiv, LLVMUDiv, LLVMFDiv},
    [EXPR_REMAINDER] = {LLVMSRem, LLVMURem, 0},
    [EXPR_AND] = {LLVMAnd, LLVMAnd, 0},
    [EXPR_OR] = {LLVMOr, LLVMOr, 0},
    [EXPR_XOR] = {LLVMXor, LLVMXor, 0},
    [EXPR_SHIFT_LEFT] = {LLVMShl, LLVMShl, 0},
    [EXPR_SHIFT_RIGHT] = {LLVMAShr, LLVMLShr, 0},
};

LLVMValueRef build_arithmetic(struct generator *gen, enum expr_kind operation,
                              const struct type *type, LLVMValueRef left, LLVMValueRef right) {
  if (operation == EXPR_POINTER_ADD || operation == EXPR_POINTER_SUBTRACT)
    return move_pointer(gen, operation == EXPR_POINTER_SUBTRACT, type, left, right);
  LLVMOpcode opcode = type_is_floating(type) ? opcodes[operation].if_floating
                      : type_is_signed(type) ? opcodes[operation].if_signed
                                             : opcodes[operation].if_unsigned;
  if (operation_is_shift(operation))
    return build_shift(gen, opcode, left, right);
  return LLVMBuildBinOp(gen->builder, opcode, left, right, "");
}

static const struct {
  LLVMIntPredicate if_signed, if_unsigned;
  LLVMRealPredicate if_floating;
} predicates[] = {
    [EXPR_EQUAL] = {LLVMIntEQ, LLVMIntEQ, LLVMRealOEQ},
    [EXPR_NOT_EQUAL] = {LLVMIntNE, LLVMIntNE, LLVMRealUNE},
    [EXPR_LESS] = {LLVMIntSLT, LLVMIntULT, LLVMRealOLT},
    [EXPR_LESS_EQUAL] = {LLVMIntSLE, LLVMIntULE, LLVMRealOLE},
    [EXPR_GREATER] = {LLVMIntSGT, LLVMIntUGT, LLVMRealOGT},
    [EXPR_GREATER_EQUAL] = {LLVMIntSGE, LLVMIntUGE, LLVMRealOGE},
};

LLVMValueRef build_comparison(struct generator *gen, enum expr_kind comparison,
                              const struct type *type, LLVMValueRef left, LLVMValueRef right) {
  if (type_is_floating(type))
    return LLVMBuildFCmp(gen->builder, predicates[comparison].if_floating, left, right, "");
  LLVMIntPredicate predicate =
      type_is_signed(type) ? predicates[comparison].if_signed : predicates[comparison].if_unsigned;
  return LLVMBuildICmp(gen->builder, predicate, left, right, "");
}

LLVMValueRef build_is_nonzero(struct generator *gen, const struct type *type, LLVMValueRef value) {
  value = cut_to_octet(gen, value, type);
  return build_comparison(gen, EXPR_NOT_EQUAL, type, value, LLVMConstNull(LLVMTypeOf(value)));
}
