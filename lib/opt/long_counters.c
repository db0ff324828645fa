/* Loops that count in a long, and could in a word.
 *
 *   for (long i = 0; i < n; i++)    =>    short k = 0;
 *     sum += a[i];                        do sum += a[k]; while (++k != (short)n);
 *
 * A word can count up to 65,536 iterations. A loop has no more if its start and its bound are
 * words, or if it always runs to its bound and steps through memory on the way. */
#include "passes.h"

enum { MAX_INDEX_DEPTH = 8 };

struct long_counter {
  LLVMValueRef phi, next, start, bound, branch;
  LLVMIntPredicate goes_on; /* of next and bound */
  int step;
};

static LLVMIntPredicate inverse(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate inverses[] = {
      [LLVMIntEQ] = LLVMIntNE,   [LLVMIntNE] = LLVMIntEQ,   [LLVMIntUGT] = LLVMIntULE,
      [LLVMIntUGE] = LLVMIntULT, [LLVMIntULT] = LLVMIntUGE, [LLVMIntULE] = LLVMIntUGT,
      [LLVMIntSGT] = LLVMIntSLE, [LLVMIntSGE] = LLVMIntSLT, [LLVMIntSLT] = LLVMIntSGE,
      [LLVMIntSLE] = LLVMIntSGT};
  return inverses[predicate];
}

/* LLVM may test the counter before its step, against a constant that is one step short. */
static bool read_test(const struct loop *loop, LLVMValueRef test, struct long_counter *it) {
  LLVMValueRef tested = LLVMGetOperand(test, 0);
  it->bound = LLVMGetOperand(test, 1);
  it->phi = opcode_of(tested) == LLVMAdd ? LLVMGetOperand(tested, 0) : tested;
  if (!LLVMIsAPHINode(it->phi) || LLVMGetInstructionParent(it->phi) != loop->header ||
      LLVMCountIncoming(it->phi) != 2 || loop_computes(loop, it->bound) ||
      LLVMTypeOf(tested) != LLVMInt32TypeInContext(ir_context(test)))
    return false;
  it->next = phi_input(loop, it->phi, true);
  it->start = phi_input(loop, it->phi, false);
  if (!it->start || opcode_of(it->next) != LLVMAdd || LLVMGetOperand(it->next, 0) != it->phi ||
      !LLVMIsAConstantInt(LLVMGetOperand(it->next, 1)))
    return false;
  it->step = (int)LLVMConstIntGetSExtValue(LLVMGetOperand(it->next, 1));
  if (tested == it->phi && LLVMIsAConstantInt(it->bound) &&
      LLVMConstIntGetSExtValue(it->bound) > 0 && LLVMConstIntGetSExtValue(it->bound) < INT32_MAX)
    it->bound = LLVMConstAdd(it->bound, LLVMGetOperand(it->next, 1));
  else if (tested != it->next)
    return false;
  return it->step && ABS(LLVMConstIntGetSExtValue(LLVMGetOperand(it->next, 1))) <= UINT16_MAX;
}

static bool find_long_counter(const struct loop *loop, struct long_counter *it) {
  g_autoptr(GPtrArray) closers = loop_closers(loop);
  it->branch = closers->len == 1 ? LLVMIsABranchInst(closers->pdata[0]) : NULL;
  LLVMValueRef test = it->branch && LLVMIsConditional(it->branch) &&
                              loop_exits_at(loop, LLVMGetInstructionParent(it->branch))
                          ? LLVMIsAICmpInst(LLVMGetCondition(it->branch))
                          : NULL;
  if (!test || !read_test(loop, test, it))
    return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  it->goes_on = LLVMGetSuccessor(it->branch, 0) == loop->header ? predicate : inverse(predicate);
  return it->goes_on == LLVMIntNE ||
         (it->step > 0 ? it->goes_on == LLVMIntULT || it->goes_on == LLVMIntSLT
                       : it->goes_on == LLVMIntUGT || it->goes_on == LLVMIntSGT);
}

/* The values that the counter takes, if those are known. */
static bool find_span(const struct long_counter *it, struct range *span) {
  struct range start = range_of(it->start), bound = range_of(it->bound);
  bool is_unsigned = it->goes_on == LLVMIntULT || it->goes_on == LLVMIntUGT;
  bool starts_before = it->step > 0 ? start.max < bound.min : start.min > bound.max;
  *span = it->step > 0 ? (struct range){start.min, MAX(bound.max, start.max + 1)}
                       : (struct range){MIN(bound.min, start.min - 1), start.max};
  return it->goes_on == LLVMIntNE ? starts_before : !is_unsigned || MIN(span->min, bound.min) >= 0;
}

/* Whether each iteration moves the value by the same constant, modulo 64K words. */
static bool is_stepping(const struct loop *loop, LLVMValueRef value, unsigned depth_left) {
  if (!loop_computes(loop, value) || !depth_left--)
    return false;
  LLVMValueRef first = LLVMGetOperand(value, 0);
  LLVMValueRef last = LLVMGetOperand(value, LLVMGetNumOperands(value) - 1);
  switch (opcode_of(value)) {
  case LLVMPHI:
    last = LLVMGetInstructionParent(value) == loop->header && LLVMCountIncoming(value) == 2
               ? phi_input(loop, value, true)
               : value;
    return (opcode_of(last) == LLVMAdd || opcode_of(last) == LLVMGetElementPtr) &&
           LLVMGetNumOperands(last) == 2 && LLVMGetOperand(last, 0) == value &&
           LLVMIsAConstantInt(LLVMGetOperand(last, 1)) &&
           (int16_t)LLVMConstIntGetSExtValue(LLVMGetOperand(last, 1)) != 0;
  case LLVMGetElementPtr:
  case LLVMAdd:
  case LLVMSub:
    if (LLVMGetNumOperands(value) > 2 && !LLVMIsAConstant(LLVMGetOperand(value, 1)))
      return false;
    return LLVMGetNumOperands(value) <= 3 &&
           loop_computes(loop, first) != loop_computes(loop, last) &&
           is_stepping(loop, loop_computes(loop, first) ? first : last, depth_left);
  case LLVMAShr: /* LLVM's way to extend the low word and to scale it */
    return LLVMGetExact(value) && opcode_of(first) == LLVMShl &&
           is_constant_of(LLVMGetOperand(first, 1), IR_BITS_PER_WORD) &&
           is_stepping(loop, LLVMGetOperand(first, 0), depth_left);
  case LLVMShl:
    return (is_constant_of(last, 1) || is_constant_of(last, 2)) &&
           is_stepping(loop, first, depth_left);
  case LLVMTrunc:
  case LLVMSExt:
  case LLVMZExt:
    return LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= IR_BITS_PER_WORD &&
           is_stepping(loop, first, depth_left);
  default:
    return false;
  }
}

/* With another way out, a huge bound may merely mean that there is none. */
static bool is_bounded_by_memory(const struct loop *loop, LLVMValueRef branch) {
  LLVMBasicBlockRef latch = LLVMGetInstructionParent(branch);
  bool steps = false;
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks) {
    if (block != latch && loop_exits_at(loop, block))
      return false;
    IR_FOR_INSTRUCTIONS (instruction, block) {
      LLVMValueRef address = accessed_address(instruction);
      if (is_real_call(instruction) || ir_asm_text(instruction))
        return false;
      steps |= address && (block == latch || block == loop->header) &&
               !LLVMGetVolatile(instruction) && is_stepping(loop, address, MAX_INDEX_DEPTH);
    }
  }
  return steps;
}

/* The loop runs once even if its start is past its bound. */
static LLVMValueRef build_end(LLVMBuilderRef builder, const struct long_counter *it) {
  static const char *const extremes[] = {[LLVMIntULT] = "llvm.umax",
                                         [LLVMIntSLT] = "llvm.smax",
                                         [LLVMIntUGT] = "llvm.umin",
                                         [LLVMIntSGT] = "llvm.smin"};
  if (it->goes_on == LLVMIntNE)
    return it->bound;
  LLVMValueRef second = LLVMBuildAdd(builder, it->start, LLVMGetOperand(it->next, 1), "");
  return ir_call_intrinsic(builder, extremes[it->goes_on], LLVMTypeOf(second),
                           (LLVMValueRef[]){it->bound, second}, 2);
}

static void extend(LLVMValueRef wide, LLVMValueRef word, LLVMValueRef place, bool is_signed) {
  g_autoptr(ScopedBuilder) builder = builder_before(place);
  LLVMReplaceAllUsesWith(wide, LLVMBuildIntCast2(builder, word, LLVMTypeOf(wide), is_signed, ""));
}

/* If the values are not known to fit, the long stays for its other uses. The back end drops the
 * half of it that they do not need. */
static void narrow_counter(const struct loop *loop, const struct long_counter *it,
                           const struct range *span) {
  LLVMTypeRef word = LLVMInt16TypeInContext(ir_context(it->phi));
  unsigned entry = loop_has_block(loop, LLVMGetIncomingBlock(it->phi, 0));
  LLVMBasicBlockRef from[] = {LLVMGetIncomingBlock(it->phi, entry),
                              LLVMGetIncomingBlock(it->phi, 1 - entry)};
  g_autoptr(ScopedBuilder) builder = builder_before(LLVMGetBasicBlockTerminator(from[0]));
  LLVMValueRef end = LLVMBuildTrunc(builder, build_end(builder, it), word, "");
  LLVMValueRef start = LLVMBuildTrunc(builder, it->start, word, "");
  LLVMPositionBuilderBefore(builder, it->phi);
  LLVMValueRef phi = LLVMBuildPhi(builder, word, "count");
  LLVMPositionBuilderBefore(builder, it->next);
  LLVMValueRef next = LLVMBuildAdd(builder, phi, LLVMConstInt(word, it->step, true), "");
  LLVMAddIncoming(phi, (LLVMValueRef[]){start, next}, from, 2);
  LLVMPositionBuilderBefore(builder, it->branch);
  bool stays_if = LLVMGetSuccessor(it->branch, 0) == loop->header;
  LLVMSetCondition(it->branch,
                   LLVMBuildICmp(builder, stays_if ? LLVMIntNE : LLVMIntEQ, next, end, ""));
  if (!span)
    return;
  bool is_signed = span->max <= INT16_MAX;
  LLVMSetNSW(next, is_signed);
  extend(it->next, next, it->next, is_signed);
  extend(it->phi, phi, first_after_phis(loop->header), is_signed);
}

static void narrow_if_short(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  struct long_counter counter;
  struct range span;
  if (!find_long_counter(loop, &counter) || ABS(counter.step) != 1 ||
      ir_has_unrolling(counter.branch))
    return;
  if (find_span(&counter, &span) && span.max <= UINT16_MAX &&
      span.min >= (span.max <= INT16_MAX ? INT16_MIN : 0))
    narrow_counter(loop, &counter, &span);
  else if (is_bounded_by_memory(loop, counter.branch))
    narrow_counter(loop, &counter, NULL);
}

void narrow_long_counters(LLVMModuleRef module) {
  visit_loops(module, is_optimized, narrow_if_short);
}

/* LLVM turns a pointer that walks an array up to a fixed end into a long count of its bytes. This
 * makes that a count of the steps, in a word:
 *
 *   for (long at = 0; at < 48; at += 4)     =>     for (int i = 0; 4L * i < 48; i++)
 *     f((char8 *)a + at);                            f((char8 *)a + 4L * i);
 */

static bool is_byte_offset(const struct long_counter *it) {
  if (!LLVMIsAConstantInt(it->start) || !LLVMIsAConstantInt(it->bound))
    return false;
  int64_t start = LLVMConstIntGetSExtValue(it->start), bound = LLVMConstIntGetSExtValue(it->bound);
  int64_t distance = it->step > 0 ? bound - start : start - bound, stride = ABS(it->step);
  int64_t last = start + (distance + stride - 1) / stride * it->step;
  return distance > 0 && (it->goes_on != LLVMIntNE || last == bound) && MIN(start, last) >= 0 &&
         MAX(start, last) <= UINT16_MAX && (start | stride) % IR_BYTES_PER_WORD == 0;
}

static void scale_up(LLVMValueRef offset, LLVMValueRef count, LLVMValueRef place, int64_t scale) {
  g_autoptr(ScopedBuilder) builder = builder_before(place);
  LLVMTypeRef type = LLVMTypeOf(offset);
  LLVMReplaceAllUsesWith(offset, LLVMBuildNSWMul(builder, LLVMBuildSExt(builder, count, type, ""),
                                                 LLVMConstInt(type, scale, true), ""));
}

static void count_steps(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  struct long_counter it;
  if (!find_long_counter(loop, &it) || !is_byte_offset(&it))
    return;
  LLVMTypeRef word = LLVMInt16TypeInContext(ir_context(it.phi));
  int64_t start = LLVMConstIntGetSExtValue(it.start);
  int64_t scale = start % it.step ? IR_BYTES_PER_WORD : ABS(it.step);
  g_autoptr(ScopedBuilder) builder = builder_before(it.phi);
  LLVMValueRef count = LLVMBuildPhi(builder, word, "count");
  LLVMPositionBuilderBefore(builder, it.next);
  LLVMValueRef stepped =
      LLVMBuildNSWAdd(builder, count, LLVMConstInt(word, it.step / scale, true), "");
  for (unsigned i = 0; i < LLVMCountIncoming(it.phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(it.phi, i);
    LLVMValueRef value =
        loop_has_block(loop, from) ? stepped : LLVMConstInt(word, start / scale, true);
    LLVMAddIncoming(count, &value, &from, 1);
  }
  scale_up(it.next, stepped, it.next, scale);
  scale_up(it.phi, count, first_after_phis(loop->header), scale);
}

void narrow_byte_offsets(LLVMModuleRef module) {
  visit_loops(module, is_optimized, count_steps);
}
