/* Calls. Each argument of a CALL node is a word, a long or a STRUCT, in the order of the source, so
 * the parts of a wide integer come high first. A result of more than two words comes back as a
 * struct does: through an address that is the first argument. */
#include "import.h"

/* A struct up to this size is passed word by word. */
enum { SMALL_STRUCT_WORDS = 4, FAST_STRUCT_WORDS = 16 };

static struct node *result_object(struct importer *im) {
  if (!im->returned) {
    struct variable *object = variable_new(im->b.fn, 0);
    object->is_object = true;
    object->is_static = false;
    im->returned = frame_node(im->b.fn, object, 0);
  }
  return im->returned;
}

static GPtrArray *start_arguments(struct importer *im, struct node *target, struct value result) {
  GPtrArray *arguments = g_ptr_array_new();
  g_ptr_array_add(arguments, target);
  if (result.count > 1) {
    struct variable *object = result_object(im)->variable;
    object->words = MAX(object->words, 2 * result.count);
    g_ptr_array_add(arguments, result_object(im));
  }
  return arguments;
}

static void add_argument(GPtrArray *arguments, struct value value) {
  while (value.count)
    g_ptr_array_add(arguments, value.parts[--value.count]);
}

static void add_struct(struct builder *b, GPtrArray *arguments, struct node *address,
                       unsigned words) {
  if (words > (b->fn->prefers_size ? SMALL_STRUCT_WORDS : FAST_STRUCT_WORDS) ||
      (words > SMALL_STRUCT_WORDS && is_link_constant(address))) {
    struct node *node = NODE_ADD(b, OP_STRUCT, 1, address);
    node->value = words;
    g_ptr_array_add(arguments, node);
    return;
  }
  while (words--)
    g_ptr_array_add(arguments, build_load(b, 1, build_k(b, OP_ADD, address, words)));
}

static struct value finish_call(struct importer *im, GPtrArray *arguments, struct value result,
                                unsigned flags) {
  struct node *call = node_add(&im->b, OP_CALL, result.count == 1 ? result.parts[0]->words : 0,
                               arguments->len, (struct node **)arguments->pdata);
  call->value = result.count > 1 ? flags & ~CALL_MAY_JUMP : flags;
  if (result.count > 1)
    return load_value(im, result, result_object(im), false);
  result.parts[0] = call;
  return result;
}

struct value call_runtime(struct importer *im, const char *name, unsigned bits, unsigned count,
                          const struct value *values) {
  struct value result = integer_constant(&im->b, bits, 0);
  g_autoptr(GPtrArray) arguments =
      start_arguments(im, symbol_node(im->b.fn, runtime_function(im->module, name), 0), result);
  for (unsigned i = 0; i < count; i++)
    add_argument(arguments, values[i]);
  return finish_call(im, arguments, result, 0);
}

/* FILL for a call of the runtime's memset with a constant count, MOVE for memcpy; else CALL. */
static enum op operation_of(const struct importer *im, LLVMValueRef call) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!im->b.fn->optimizes || !callee || LLVMGetNumArgOperands(call) != 3 ||
      !LLVMIsAConstantInt(LLVMGetOperand(call, 2)))
    return OP_CALL;
  const char *name = ir_name(callee);
  enum op op = !strcmp(name, "_memset") ? OP_FILL : !strcmp(name, "_memcpy") ? OP_MOVE : OP_CALL;
  return op != OP_CALL && LLVMIsDeclaration(callee) && is_left_to_runtime(im->module, name)
             ? op
             : OP_CALL;
}

/* Not left to LLVM, so that a copy to a lower address within one array still works. */
static bool expand_block_function(struct importer *im, LLVMValueRef call, struct value *result) {
  enum op op = operation_of(im, call);
  struct node *operands[3];
  for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++) {
    if (op == OP_CALL || byval_type(call, i) || operand_of(im, call, i).bits != WORD_BITS)
      return false;
    operands[i] = operand_of(im, call, i).parts[0];
  }
  struct node *to = operands[0], *from = operands[1], *count = operands[2];
  if (result->bits > WORD_BITS || !count->value ||
      !beats_library(im->b.fn, op, to, from, count->value))
    return false;
  struct node *node = NODE_ADD(&im->b, op, 0, to, from, build_k(&im->b, OP_SUB, count, 1));
  node->is_volatile = to->op == OP_CONST || (op == OP_MOVE && from->op == OP_CONST);
  result->parts[0] = to;
  return true;
}

struct value import_call(struct importer *im, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAInlineAsm(callee))
    return import_assembly(im, call);
  if (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee))
    return import_intrinsic(im, call, ir_name(callee));

  struct value result = zero_of(im, LLVMTypeOf(call));
  if (expand_block_function(im, call, &result))
    return result;
  g_autoptr(GPtrArray) arguments = start_arguments(im, import_value(im, callee).parts[0], result);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMTypeRef type = byval_type(call, i);
    if (type)
      add_struct(&im->b, arguments, operand_of(im, call, i).parts[0], size_words_of(im, type));
    else
      add_argument(arguments, operand_of(im, call, i));
  }
  if (has_attribute(call, LLVMAttributeFunctionIndex, "returns_twice")) {
    im->b.fn->calls_setjmp = im->b.fn->has_fixed_frame = true;
    im->b.fn->optimizes = false;
  }
  bool extends_alike = has_attribute(call, LLVMAttributeReturnIndex, "signext") ==
                       has_attribute(LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)),
                                     LLVMAttributeReturnIndex, "signext");
  return finish_call(im, arguments, result,
                     (LLVMIsTailCall(call) ? CALL_MAY_JUMP : 0) |
                         (extends_alike ? CALL_EXTENDS_ALIKE : 0));
}
