/* The loops that the back end does better than any transformation of the IR could: sums of
 * products, copies and fills, which it repeats with RPT or pipelines through T and P. */
#include "analyses.h"

static LLVMValueRef without_casts(LLVMValueRef value) {
  while (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value))
    value = LLVMGetOperand(value, 0);
  return value;
}

static bool is_accumulator(const struct loop *loop, LLVMValueRef value) {
  return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == loop->header;
}

/* sum += x[i] * y[i], where the product may be shifted by a constant. */
static bool is_accumulated_product(const struct loop *loop, LLVMValueRef product) {
  if (opcode_of(product) != LLVMMul ||
      !LLVMIsALoadInst(without_casts(LLVMGetOperand(product, 0))) ||
      !LLVMIsALoadInst(without_casts(LLVMGetOperand(product, 1))))
    return false;
  LLVMValueRef sum = sole_user(product);
  while (sum && (LLVMIsACastInst(sum) || opcode_of(sum) == LLVMShl || opcode_of(sum) == LLVMAShr))
    sum = sole_user(sum);
  return sum && (opcode_of(sum) == LLVMAdd || opcode_of(sum) == LLVMSub) &&
         (is_accumulator(loop, LLVMGetOperand(sum, 0)) ||
          is_accumulator(loop, LLVMGetOperand(sum, 1)));
}

bool is_multiply_accumulate_operand(const struct loop *loop, LLVMValueRef load) {
  LLVMValueRef user = sole_user(load);
  while (user && LLVMIsACastInst(user))
    user = sole_user(user);
  return user && is_idiom_loop(loop) && is_accumulated_product(loop, user);
}

/* The one store may be the delay line of a filter. */
bool is_idiom_loop(const struct loop *loop) {
  if (loop->blocks->len != 1)
    return false;
  unsigned products = 0, loads = 0, stores = 0;
  IR_FOR_INSTRUCTIONS (instruction, loop->header) {
    if (LLVMIsAStoreInst(instruction)) {
      LLVMValueRef value = LLVMGetOperand(instruction, 0);
      if (loop_computes(loop, value) && !LLVMIsALoadInst(value))
        return false;
      stores++;
    }
    loads += LLVMIsALoadInst(instruction) != NULL;
    products += is_accumulated_product(loop, instruction);
  }
  return stores <= 1 && (products == 1 ? loads <= 3 : products == 0 && stores == 1 && loads <= 1);
}
