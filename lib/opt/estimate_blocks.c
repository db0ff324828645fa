/* Trip counts for the static estimate.
 *
 * A loop that ends on comparing a counter or a walking pointer with a bound turns (bound - start) /
 * step times. As a wrong guess costs only speed, the three need not be constants: a typical value
 * will do, such as the mean of what the callers in this module pass. */
#include "estimate_blocks.h"

#include <llvm-c/Target.h>
#include <math.h>

enum { MAX_DEPTH = 6, MAX_SAMPLES = 4, MAX_TRIPS = 1 << 20, COUNTER_RANGE = 1 << 16 };

static unsigned block_number(const struct block_estimate *estimate, LLVMBasicBlockRef block) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(estimate->numbers, block)) - 1;
}

double estimate_frequency(const struct block_estimate *estimate, LLVMValueRef instruction) {
  return estimate->flow->nodes[block_number(estimate, LLVMGetInstructionParent(instruction))]
      .frequency;
}

/* NAN stands for unknown. A pointer's value is its offset in bytes from an unknown base. */
static double typical(LLVMTargetDataRef layout, LLVMValueRef value, unsigned depth);

struct mean {
  double sum;
  unsigned count, samples;
};

static void add_sample(struct mean *mean, double value) {
  mean->samples++;
  mean->sum += isnan(value) ? 0 : value;
  mean->count += !isnan(value);
}

static double typical_argument(LLVMTargetDataRef layout, LLVMValueRef argument, unsigned depth) {
  LLVMValueRef function = LLVMGetParamParent(argument);
  unsigned index = parameter_index(argument);
  struct mean mean = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(function); use && mean.samples < MAX_SAMPLES;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMGetUser(use);
    if (callee_of(call) == function && index < LLVMGetNumArgOperands(call))
      add_sample(&mean, typical(layout, LLVMGetOperand(call, index), depth));
  }
  return mean.count ? mean.sum / mean.count : NAN;
}

static double typical_operand(LLVMTargetDataRef layout, LLVMValueRef value, unsigned first,
                              unsigned end, unsigned depth) {
  struct mean mean = {0};
  for (unsigned i = first; i < end && mean.samples < MAX_SAMPLES; i++)
    add_sample(&mean, typical(layout, LLVMGetOperand(value, i), depth));
  return mean.count ? mean.sum / mean.count : NAN;
}

/* What an address computation adds to its pointer. Fields of structs are left out. */
static double typical_offset(LLVMTargetDataRef layout, LLVMValueRef address, unsigned depth) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  double bytes = 0;
  for (int i = 1; i < LLVMGetNumOperands(address); i++) {
    bytes += (double)LLVMABISizeOfType(layout, type) *
             typical(layout, LLVMGetOperand(address, i), depth);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
      break;
    type = LLVMGetElementType(type);
  }
  return bytes;
}

static double typical_load(LLVMTargetDataRef layout, LLVMValueRef address) {
  LLVMValueRef start = LLVMIsAGlobalVariable(address) ? LLVMGetInitializer(address) : NULL;
  return start && !LLVMIsNull(start) ? typical(layout, start, 1) : NAN;
}

static double typical_arithmetic(LLVMOpcode opcode, double left, double right) {
  switch (opcode) {
  case LLVMAdd:
    return left + right;
  case LLVMSub:
    return left - right;
  case LLVMMul:
    return left * right;
  case LLVMShl:
    return left * exp2(right);
  case LLVMLShr:
  case LLVMAShr:
    return left / exp2(right);
  case LLVMUDiv:
  case LLVMSDiv:
    return left / right;
  case LLVMAnd:
    return right < 0 ? left : isnan(left) ? right / 2 : MIN(left, right);
  default:
    return NAN;
  }
}

static double typical_result(LLVMTargetDataRef layout, LLVMValueRef value, unsigned depth) {
  if (opcode_of(value) == LLVMGetElementPtr)
    return typical(layout, LLVMGetOperand(value, 0), depth) + typical_offset(layout, value, depth);
  if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
    return 0;
  if (LLVMIsAArgument(value))
    return typical_argument(layout, value, depth);
  if (LLVMIsACastInst(value) || LLVMIsAFreezeInst(value))
    return typical(layout, LLVMGetOperand(value, 0), depth);
  if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value))
    return typical_operand(layout, value, LLVMIsASelectInst(value) ? 1 : 0,
                           LLVMGetNumOperands(value), depth / 2);
  if (LLVMIsAIntrinsicInst(value))
    return typical_operand(layout, value, 0, MIN(1, LLVMGetNumArgOperands(value)), depth);
  if (LLVMIsALoadInst(value))
    return typical_load(layout, LLVMGetOperand(value, 0));
  if (LLVMIsABinaryOperator(value))
    return typical_arithmetic(opcode_of(value), typical(layout, LLVMGetOperand(value, 0), depth),
                              typical(layout, LLVMGetOperand(value, 1), depth));
  return NAN;
}

static double typical(LLVMTargetDataRef layout, LLVMValueRef value, unsigned depth) {
  if (LLVMIsAConstantInt(value))
    return LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 ? (double)LLVMConstIntGetSExtValue(value)
                                                        : NAN;
  return depth ? typical_result(layout, value, depth - 1) : NAN;
}

/* A loop of the estimate's flow graph. */
struct flow_loop {
  const struct block_estimate *estimate;
  LLVMTargetDataRef layout;
  int header;
};

static bool holds(const struct flow_loop *loop, LLVMBasicBlockRef block) {
  return flow_loop_holds(loop->estimate->flow, loop->header, block_number(loop->estimate, block));
}

/* The header's phi that `value` follows at a fixed distance, or NULL. */
static LLVMValueRef counter_behind(const struct flow_loop *loop, LLVMValueRef value) {
  for (unsigned depth = 0; depth < MAX_DEPTH && LLVMIsAInstruction(value); depth++) {
    if (LLVMIsAPHINode(value))
      return LLVMGetInstructionParent(value) == loop->estimate->blocks[loop->header] ? value : NULL;
    if (!LLVMIsACastInst(value) && opcode_of(value) != LLVMAdd &&
        opcode_of(value) != LLVMGetElementPtr)
      break;
    value = LLVMGetOperand(value, 0);
  }
  return NULL;
}

static LLVMValueRef incoming(const struct flow_loop *loop, LLVMValueRef phi, bool from_inside) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (holds(loop, LLVMGetIncomingBlock(phi, i)) == from_inside)
      return LLVMGetIncomingValue(phi, i);
  return phi;
}

static double counted_trips(const struct flow_loop *loop, LLVMValueRef counter, double bound) {
  LLVMValueRef next = incoming(loop, counter, true);
  double start = typical(loop->layout, incoming(loop, counter, false), MAX_DEPTH), step = NAN;
  if (opcode_of(next) == LLVMGetElementPtr)
    step = typical_offset(loop->layout, next, MAX_DEPTH);
  else if (opcode_of(next) == LLVMAdd)
    step = typical(loop->layout, LLVMGetOperand(next, 1), MAX_DEPTH);
  if (isnan(start) && step > 0 && bound > 0)
    start = bound / 2;
  double trips = (bound - start) / step;
  return trips < -COUNTER_RANGE / 4.0 ? trips + COUNTER_RANGE / fabs(step) : trips;
}

/* Of the loop, were `branch` its only exit. */
static double exit_trips(const struct flow_loop *loop, LLVMValueRef branch) {
  if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
      (holds(loop, LLVMGetSuccessor(branch, 0)) && holds(loop, LLVMGetSuccessor(branch, 1))))
    return NAN;
  LLVMValueRef test = LLVMGetCondition(branch);
  for (unsigned side = 0; side < 2 && LLVMIsAICmpInst(test); side++) {
    LLVMValueRef value = LLVMGetOperand(test, side), counter = counter_behind(loop, value);
    double bound = typical(loop->layout, LLVMGetOperand(test, !side), MAX_DEPTH);
    if (counter)
      return counted_trips(loop, counter, bound) + (value == counter); /* tested before its step */
    /* Unoptimized code keeps its counters in memory, and most count from 0. */
    if (LLVMIsALoadInst(value) && LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) && bound > 1)
      return bound;
  }
  return NAN;
}

/* Weights are a mean over all copies of a loop, so a count in the code knows better. */
static bool has_constant_count(const struct flow_loop *loop, LLVMValueRef branch) {
  LLVMValueRef test = LLVMGetCondition(branch);
  LLVMValueRef counter = counter_behind(loop, LLVMGetOperand(test, 0));
  return counter && LLVMIsAConstantInt(LLVMGetOperand(test, 1)) &&
         LLVMIsAConstantInt(incoming(loop, counter, false)) &&
         loop->estimate->flow->nodes[loop->header].exit_count == 1;
}

static void find_trips(const struct block_estimate *estimate, LLVMTargetDataRef layout) {
  struct flow *flow = estimate->flow;
  g_autofree double *fewest = g_new0(double, flow->node_count);
  for (unsigned i = 0; i < flow->node_count; i++) {
    struct flow_loop loop = {estimate, layout, flow->nodes[i].loop};
    if (loop.header == FLOW_NO_LOOP)
      continue;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(estimate->blocks[i]);
    double trips = exit_trips(&loop, branch);
    if (!(trips >= 1 && trips <= MAX_TRIPS) || (fewest[loop.header] && trips > fewest[loop.header]))
      continue;
    fewest[loop.header] = trips;
    flow->nodes[i].has_known_weights &= !has_constant_count(&loop, branch);
    /* With other exits, the count is only a limit. */
    bool ends_early = flow->nodes[loop.header].exit_count > 1 && trips > FLOW_USUAL_TRIPS;
    flow->nodes[loop.header].trips = ends_early ? sqrt(trips * FLOW_USUAL_TRIPS) : trips;
  }
}

static void add_edges(const struct block_estimate *estimate, unsigned from, bool is_weighted) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(estimate->blocks[from]);
  g_autofree double *shares = is_weighted ? ir_get_shares(end) : NULL;
  estimate->flow->nodes[from].has_known_weights = shares;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
    flow_add_weighted_edge(estimate->flow, from, block_number(estimate, LLVMGetSuccessor(end, i)),
                           shares ? shares[i] : 0);
}

static struct block_estimate find_frequencies(LLVMValueRef function, bool is_weighted) {
  unsigned count = LLVMCountBasicBlocks(function);
  struct block_estimate estimate = {g_new(LLVMBasicBlockRef, count), g_hash_table_new(NULL, NULL),
                                    flow_new(count)};
  LLVMGetBasicBlocks(function, estimate.blocks);
  for (unsigned i = 0; i < count; i++)
    g_hash_table_insert(estimate.numbers, estimate.blocks[i], GUINT_TO_POINTER(i + 1));
  for (unsigned i = 0; i < count; i++)
    add_edges(&estimate, i, is_weighted);
  flow_find_loops(estimate.flow);
  find_trips(&estimate, LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)));
  flow_find_frequencies(estimate.flow);
  return estimate;
}

struct block_estimate estimate_blocks(LLVMValueRef function) {
  return find_frequencies(function, true);
}

struct block_estimate guess_blocks(LLVMValueRef function) {
  return find_frequencies(function, false);
}

void estimate_blocks_clear(struct block_estimate *estimate) {
  g_free((void *)estimate->blocks);
  g_hash_table_unref(estimate->numbers);
  flow_free(estimate->flow);
}
