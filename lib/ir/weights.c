/* LLVM's branch weights, which its passes keep true as they invert, merge and copy branches. */
#include "c2xx/ir_tools.h"

#include <string.h>

#define METADATA_WEIGHTS "prof"
#define WEIGHTS_NAME "branch_weights"

/* Some passes multiply two weights. */
static const double weight_sum = 1 << 24;

unsigned ir_way_count(LLVMValueRef instruction) {
  if (LLVMIsASelectInst(instruction))
    return 2;
  return LLVMIsATerminatorInst(instruction) ? LLVMGetNumSuccessors(instruction) : 0;
}

static double sum_of(const double *weights, unsigned count) {
  double sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum += weights[i];
  return sum;
}

static void attach_weights(LLVMValueRef branch, LLVMValueRef node) {
  LLVMSetMetadata(
      branch,
      LLVMGetMDKindIDInContext(ir_context(branch), METADATA_WEIGHTS, strlen(METADATA_WEIGHTS)),
      node);
}

void ir_set_shares(LLVMValueRef branch, const double *weights) {
  LLVMContextRef context = ir_context(branch);
  unsigned count = ir_way_count(branch);
  double sum = sum_of(weights, count);
  g_autofree LLVMValueRef *items = g_new(LLVMValueRef, count + 1);
  items[0] = LLVMMDStringInContext(context, WEIGHTS_NAME, strlen(WEIGHTS_NAME));
  for (unsigned i = 0; i < count; i++)
    items[i + 1] = LLVMConstInt(LLVMInt32TypeInContext(context),
                                (uint64_t)MAX(weights[i] / sum * weight_sum, 1), false);
  attach_weights(branch, LLVMMDNodeInContext(context, items, count + 1));
}

void ir_clear_shares(LLVMValueRef branch) {
  attach_weights(branch, NULL);
}

double *ir_get_shares(LLVMValueRef branch) {
  unsigned count = ir_way_count(branch);
  LLVMValueRef node = count > 1 ? ir_get_metadata(branch, METADATA_WEIGHTS) : NULL;
  int first = node ? LLVMGetNumOperands(node) - (int)count : 0;
  if (first < 1)
    return NULL;
  double *shares = g_new(double, count);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef weight = LLVMIsAConstantInt(LLVMGetOperand(node, first + i));
    shares[i] = weight ? MAX((double)LLVMConstIntGetZExtValue(weight), 0.5) : 1;
  }
  double sum = sum_of(shares, count);
  for (unsigned i = 0; i < count; i++)
    shares[i] /= sum;
  return shares;
}
