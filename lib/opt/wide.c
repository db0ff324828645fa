/* Fixed-point arithmetic that is written with `long long` and needs only longs.
 *
 *   (long)((long long)a * k + R >> 15)      =>   (high(a) * k << 1) + (low(a) * k + R >> 15)
 *   s = (long long)a + b, clamped to long   =>   llvm.sadd.sat(a, b), which is ADD under OVM */
#include "passes.h"

enum { LONG_BITS = 2 * IR_BITS_PER_WORD, WIDE_BITS = 2 * LONG_BITS, MAX_ROUNDING = 1 << 30 };

static bool has_bits(LLVMValueRef value, unsigned bits) {
  return LLVMTypeOf(value) == LLVMIntTypeInContext(ir_context(value), bits);
}

/* The number that a long long is the extension of, if it fits `bits` as a signed one. */
static LLVMValueRef narrow_source(LLVMValueRef wide, unsigned bits) {
  int64_t limit = INT64_C(1) << (bits - 1);
  if (LLVMIsAConstantInt(wide)) {
    int64_t number = LLVMConstIntGetSExtValue(wide);
    return number >= -limit && number < limit ? wide : NULL;
  }
  if (!LLVMIsASExtInst(wide) && !LLVMIsAZExtInst(wide))
    return NULL;
  LLVMValueRef source = LLVMGetOperand(wide, 0);
  unsigned source_bits = LLVMGetIntTypeWidth(LLVMTypeOf(source));
  if (source_bits > LONG_BITS || source_bits < IR_BITS_PER_WORD)
    return NULL;
  struct range range = range_of(source);
  bool keeps_value = LLVMIsASExtInst(wide) || LLVMGetNNeg(wide) || range.min >= 0;
  return keeps_value && range.min >= -limit && range.max < limit ? source : NULL;
}

static LLVMValueRef as_long(LLVMBuilderRef builder, LLVMValueRef value) {
  return LLVMBuildIntCast2(builder, value, LLVMInt32TypeInContext(ir_context(value)), true, "");
}

/* Products */

struct scaled_product {
  LLVMValueRef a, k; /* a long and a word */
  int64_t rounding;
  unsigned shift;
};

/* LLVM clears the bits of a constant that do not matter, also if it was a small negative one. */
static LLVMValueRef restore_sign(LLVMValueRef factor, unsigned used_bits) {
  if (!LLVMIsAConstantInt(factor) || used_bits >= WIDE_BITS)
    return factor;
  unsigned spare_bits = WIDE_BITS - used_bits;
  int64_t number = (int64_t)(LLVMConstIntGetZExtValue(factor) << spare_bits) >> spare_bits;
  return LLVMConstInt(LLVMTypeOf(factor), number, true);
}

static bool read_product(LLVMValueRef shift, unsigned result_bits, struct scaled_product *it) {
  if ((opcode_of(shift) != LLVMLShr && opcode_of(shift) != LLVMAShr) ||
      !has_bits(shift, WIDE_BITS) || !LLVMIsAConstantInt(LLVMGetOperand(shift, 1)))
    return false;
  LLVMValueRef product = LLVMGetOperand(shift, 0);
  it->shift = MIN(LLVMConstIntGetZExtValue(LLVMGetOperand(shift, 1)), WIDE_BITS);
  if (opcode_of(product) == LLVMAdd && sole_user(product) &&
      LLVMIsAConstantInt(LLVMGetOperand(product, 1))) {
    it->rounding = LLVMConstIntGetSExtValue(LLVMGetOperand(product, 1));
    product = LLVMGetOperand(product, 0);
  }
  if (opcode_of(product) != LLVMMul || !sole_user(product) || !sole_user(shift))
    return false;
  LLVMValueRef factors[] = {LLVMGetOperand(product, 0),
                            restore_sign(LLVMGetOperand(product, 1), it->shift + result_bits)};
  unsigned word = narrow_source(factors[1], IR_BITS_PER_WORD) ? 1 : 0;
  it->k = narrow_source(factors[word], IR_BITS_PER_WORD);
  it->a = narrow_source(factors[1 - word], LONG_BITS);
  return it->a && it->k && has_bits(it->a, LONG_BITS) && it->shift <= LONG_BITS &&
         it->rounding >= 0 && it->rounding <= MAX_ROUNDING;
}

/* Each partial product fits a long, even with its part of the rounding. */
static LLVMValueRef build_product(LLVMBuilderRef b, const struct scaled_product *it) {
  LLVMTypeRef type = LLVMTypeOf(it->a);
  LLVMValueRef k = as_long(b, it->k), word_bits = LLVMConstInt(type, IR_BITS_PER_WORD, false);
  LLVMValueRef high = LLVMBuildNSWMul(b, LLVMBuildAShr(b, it->a, word_bits, ""), k, "");
  LLVMValueRef low =
      LLVMBuildNSWMul(b, LLVMBuildAnd(b, it->a, LLVMConstInt(type, UINT16_MAX, false), ""), k, "");
  high = LLVMBuildAdd(b, high, LLVMConstInt(type, it->rounding >> IR_BITS_PER_WORD, false), "");
  low = LLVMBuildAdd(b, low, LLVMConstInt(type, it->rounding & UINT16_MAX, false), "");
  unsigned within = MIN(it->shift, IR_BITS_PER_WORD);
  high = LLVMBuildShl(b, high, LLVMConstInt(type, IR_BITS_PER_WORD - within, false), "");
  low = LLVMBuildAShr(b, low, LLVMConstInt(type, within, false), "");
  return LLVMBuildAShr(b, LLVMBuildAdd(b, high, low, ""),
                       LLVMConstInt(type, it->shift - within, false), "");
}

static void narrow_product(LLVMValueRef result) {
  struct scaled_product product = {0};
  unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(result));
  if (bits > LONG_BITS || !read_product(LLVMGetOperand(result, 0), bits, &product))
    return;
  g_autoptr(ScopedBuilder) builder = builder_before(result);
  LLVMReplaceAllUsesWith(result, LLVMBuildIntCast2(builder, build_product(builder, &product),
                                                   LLVMTypeOf(result), true, ""));
}

/* Saturation */

/* Where `test` holds if a sum of two longs passes one end of their range, and `other` is that sum
 * clamped at the other end: whether `limit` is the first end. */
static bool is_clamp(LLVMValueRef test, LLVMValueRef limit, LLVMValueRef other) {
  if (!LLVMIsAICmpInst(test))
    return false;
  bool is_upper = LLVMGetICmpPredicate(test) == LLVMIntSGT;
  int64_t end = is_upper ? INT32_MAX : INT32_MIN;
  LLVMValueRef bound = LLVMGetOperand(test, 1);
  other = LLVMIsATruncInst(other) && has_bits(other, LONG_BITS) ? LLVMGetOperand(other, 0) : other;
  return (is_upper || LLVMGetICmpPredicate(test) == LLVMIntSLT) && is_constant_of(limit, end) &&
         (is_constant_of(bound, end) || is_constant_of(bound, is_upper ? end - 1 : end + 1)) &&
         calls_name(other, is_upper ? "llvm.smax.i64" : "llvm.smin.i64") &&
         LLVMGetOperand(other, 0) == LLVMGetOperand(test, 0) &&
         is_constant_of(LLVMGetOperand(other, 1), -end - 1);
}

static void saturate(LLVMValueRef result, LLVMValueRef test, LLVMValueRef place) {
  LLVMValueRef sum = LLVMGetOperand(test, 0), operands[2];
  if (opcode_of(sum) != LLVMAdd && opcode_of(sum) != LLVMSub)
    return;
  for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++)
    if (!(operands[i] = narrow_source(LLVMGetOperand(sum, i), LONG_BITS)))
      return;
  g_autoptr(ScopedBuilder) builder = builder_before(place);
  for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++)
    operands[i] = as_long(builder, operands[i]);
  LLVMValueRef saturated =
      ir_call_intrinsic(builder, opcode_of(sum) == LLVMAdd ? "llvm.sadd.sat" : "llvm.ssub.sat",
                        LLVMTypeOf(operands[0]), operands, G_N_ELEMENTS(operands));
  LLVMReplaceAllUsesWith(result,
                         LLVMBuildIntCast2(builder, saturated, LLVMTypeOf(result), true, ""));
}

/* The branch that leads to the phi's block directly if its test holds, and else through one block.
 */
static LLVMValueRef triangle_above(LLVMValueRef phi, unsigned direct) {
  LLVMValueRef branch =
      LLVMIsABranchInst(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, direct)));
  LLVMBasicBlockRef side = LLVMGetIncomingBlock(phi, 1 - direct);
  return branch && LLVMIsConditional(branch) && LLVMGetSuccessor(branch, 1) == side &&
                 sole_user(LLVMBasicBlockAsValue(side))
             ? branch
             : NULL;
}

static void narrow_clamp(LLVMValueRef merge) {
  if (LLVMIsASelectInst(merge)) {
    if (is_clamp(LLVMGetOperand(merge, 0), LLVMGetOperand(merge, 1), LLVMGetOperand(merge, 2)))
      saturate(merge, LLVMGetOperand(merge, 0), merge);
    return;
  }
  for (unsigned i = 0; i < 2 && LLVMCountIncoming(merge) == 2; i++) {
    LLVMValueRef branch = triangle_above(merge, i);
    if (branch && is_clamp(LLVMGetCondition(branch), LLVMGetIncomingValue(merge, i),
                           LLVMGetIncomingValue(merge, 1 - i)))
      saturate(merge, LLVMGetCondition(branch), branch);
  }
}

/* What is left unused is removed afterwards. */
void narrow_wide_arithmetic(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    if (!is_optimized(function))
      continue;
    IR_FOR_CODE (instruction, function) {
      if (LLVMIsATruncInst(instruction))
        narrow_product(instruction);
      else if ((LLVMIsAPHINode(instruction) || LLVMIsASelectInst(instruction)) &&
               (has_bits(instruction, LONG_BITS) || has_bits(instruction, WIDE_BITS)))
        narrow_clamp(instruction);
    }
  }
}
