/* Floats are longs of bits. The runtime does the arithmetic; signs, and some operations with
 * constants, are integer work. */
#include "import.h"

static struct node *magnitude(struct builder *b, struct node *x) {
  return build_k(b, OP_AND, x, ~FLOAT_SIGN);
}

static struct node *is_nan(struct builder *b, struct node *x) {
  return build2(b, OP_LT, constant_node(b->fn, 2, FLOAT_INFINITY), magnitude(b, x));
}

static struct node *compare_by_helper(struct builder *b, const char *name, struct node *x,
                                      struct node *y) {
  struct node *order = build_helper(b, name, x, y);
  order->value = 2; /* -1, 0 or 1 */
  order->facts = facts_of(order);
  return order;
}

struct node *float_compare(struct builder *b, LLVMRealPredicate predicate, struct node *x,
                           struct node *y) {
  unsigned outcomes = predicate;
  if (outcomes & FLOAT_UNORDERED)
    return build_not(b, float_compare(b, outcomes ^ FLOAT_ANY_OUTCOME, x, y));
  if (!outcomes)
    return constant_node(b->fn, 1, 0);
  if (outcomes == (FLOAT_LESS | FLOAT_EQUAL | FLOAT_GREATER))
    return build_not(b, build2(b, OP_OR, is_nan(b, x), is_nan(b, y)));
  if (outcomes == (FLOAT_LESS | FLOAT_GREATER))
    return build2(b, OP_OR, float_compare(b, LLVMRealOLT, x, y),
                  float_compare(b, LLVMRealOGT, x, y));
  struct node *quick =
      y->op == OP_CONST ? float_compare_with_constant(b, outcomes, x, y->value) : NULL;
  if (quick)
    return quick;
  /* Of the two helpers, the one that calls a NaN what is not asked for. */
  struct node *order = compare_by_helper(b, outcomes & FLOAT_LESS ? "F$$CMPG" : "F$$CMPL", x, y);
  struct node *zero = constant_node(b->fn, 2, 0);
  if (outcomes == FLOAT_EQUAL)
    return build2(b, OP_EQ, order, zero);
  bool swaps = outcomes == FLOAT_GREATER || outcomes == (FLOAT_LESS | FLOAT_EQUAL);
  return build2(b, outcomes & FLOAT_EQUAL ? OP_GE : OP_LT, swaps ? zero : order,
                swaps ? order : zero);
}

static struct value from_integer(struct importer *im, struct value x, bool is_signed) {
  struct builder *b = &im->b;
  if (x.count > 1) {
    x = integer_resize(b, x, LONG_LONG_BITS, is_signed);
    return call_runtime(im, is_signed ? "___float_from_s64" : "___float_from_u64", LONG_BITS, 1,
                        &x);
  }
  struct node *wide = integer_resize(b, x, LONG_BITS, is_signed).parts[0];
  return single(
      build_helper(b, is_signed || is_nonnegative(wide) ? "F$$FROML" : "F$$FROMUL", wide, NULL));
}

static struct value to_integer(struct importer *im, struct value x, unsigned bits, bool is_signed) {
  if (bits > LONG_BITS)
    x = call_runtime(im, is_signed ? "___float_to_s64" : "___float_to_u64", LONG_LONG_BITS, 1, &x);
  else
    /* old firmware counts on an unsigned int stopping at its limits */
    x = single(build_helper(&im->b, bits <= WORD_BITS && !is_signed ? "F$$TOU" : "F$$TOL",
                            x.parts[0], NULL));
  return integer_resize(&im->b, x, bits, is_signed);
}

struct value import_float_operation(struct importer *im, LLVMValueRef source, LLVMOpcode opcode) {
  static const struct {
    const char *small, *fast;
  } helpers[] = {[LLVMFAdd] = {"F$$ADDA", "F$$ADDF"},
                 [LLVMFSub] = {"F$$SUBA", "F$$SUBF"},
                 [LLVMFMul] = {"F$$MULA", "F$$MULF"},
                 [LLVMFDiv] = {"F$$DIVA", "F$$DIVA"}};
  struct builder *b = &im->b;
  struct value x = operand_of(im, source, 0);
  switch (opcode) {
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv: {
    const char *name = prefers_speed(b->fn) ? helpers[opcode].fast : helpers[opcode].small;
    struct node *y = operand_of(im, source, 1).parts[0];
    struct node *node = build_helper(b, name, x.parts[0], y);
    node->op = opcode == LLVMFAdd || opcode == LLVMFMul ? OP_SYMMETRIC_HELPER : OP_HELPER;
    bool may_scale = opcode == LLVMFMul && y->op == OP_CONST && prefers_speed(b->fn);
    return single(may_scale ? float_scale(b, x.parts[0], y->value, node) : node);
  }
  case LLVMFNeg:
    return single(build_k(b, OP_XOR, x.parts[0], FLOAT_SIGN));
  case LLVMFCmp:
    return truth_value(float_compare(b, LLVMGetFCmpPredicate(source), x.parts[0],
                                     operand_of(im, source, 1).parts[0]));
  case LLVMSIToFP:
  case LLVMUIToFP:
    return from_integer(im, x, opcode == LLVMSIToFP);
  case LLVMFPToSI:
  case LLVMFPToUI:
    return to_integer(im, x, LLVMGetIntTypeWidth(LLVMTypeOf(source)), opcode == LLVMFPToSI);
  default:
    internal_error("cannot import %s", LLVMPrintValueToString(source));
  }
}
