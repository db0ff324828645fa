/* C types as LLVM types, and C's calling convention as LLVM's attributes.
 *
 * The tree has laid out every struct, and LLVM addresses memory by offsets, so a struct or union is
 * just so many words. */
#include "generator.h"

LLVMTypeRef address_type(struct generator *gen, const struct type *type) {
  bool in_flash = type->qualifiers & QUALIFIER_FLASH;
  return in_flash ? LLVMPointerTypeInContext(gen->context, IR_SPACE_PROGRAM) : gen->pointer;
}

LLVMTypeRef value_type(struct generator *gen, const struct type *type) {
  if (type->kind == TYPE_VOID)
    return LLVMVoidTypeInContext(gen->context);
  if (type->kind == TYPE_POINTER)
    return address_type(gen, type->base);
  if (type_is_floating(type))
    return LLVMFloatTypeInContext(gen->context);
  return LLVMIntTypeInContext(gen->context, MAX(type_size_words(type), 1) * IR_BITS_PER_WORD);
}

LLVMTypeRef words_type(struct generator *gen, unsigned count) {
  return LLVMArrayType2(gen->word, count);
}

LLVMTypeRef memory_type(struct generator *gen, const struct type *type) {
  if (type->kind == TYPE_POINTER)
    return gen->stored_pointer;
  if (type->kind == TYPE_ARRAY)
    return LLVMArrayType2(memory_type(gen, type->base), MAX(type->length, 0));
  return type_is_arithmetic(type) ? value_type(gen, type) : words_type(gen, type_size_words(type));
}

LLVMValueRef word_constant(struct generator *gen, int64_t value) {
  return LLVMConstInt(gen->word, value, true);
}

LLVMValueRef index_constant(struct generator *gen, int64_t value) {
  return LLVMConstInt(gen->index, value, true);
}

static struct signature new_signature(struct generator *gen, const struct type *function) {
  return (struct signature){
      .result = function->base,
      .parameters = arena_ptr_array(gen->arena),
      .named_count = function->parameter_count,
      .is_variadic = function->is_variadic,
  };
}

struct signature signature_of_symbol(struct generator *gen, const struct symbol *function) {
  struct signature signature = new_signature(gen, function->type);
  const struct function *definition = function->function;
  if (definition)
    signature.named_count = definition->parameter_count;
  if (symbol_is_main(function) &&
      signature.result->kind == TYPE_VOID) /* it still gives an exit status */
    signature.result = type_basic(TYPE_INT);
  for (unsigned i = 0; i < signature.named_count; i++) {
    const struct symbol *parameter = definition ? definition->locals->pdata[i] : NULL;
    const struct type *type = parameter ? parameter->type : function->type->parameters[i];
    g_ptr_array_add(signature.parameters, (void *)type);
  }
  return signature;
}

struct signature signature_of_call(struct generator *gen, const struct expr *call) {
  struct signature signature = new_signature(gen, call->left->type->base);
  signature.result = call->type;
  if (!signature.is_variadic || signature.named_count > call->argument_count)
    signature.named_count = call->argument_count;
  for (unsigned i = 0; i < call->argument_count; i++)
    g_ptr_array_add(signature.parameters, (void *)call->arguments[i]->type);
  return signature;
}

LLVMTypeRef signature_type(struct generator *gen, const struct signature *signature) {
  g_autoptr(GPtrArray) types = g_ptr_array_new();
  const struct type *result = signature->result;
  if (type_is_record(result)) {
    g_ptr_array_add(types, gen->pointer);
    result = type_basic(TYPE_VOID);
  }
  for (unsigned i = 0; i < signature->named_count; i++) {
    const struct type *type = signature->parameters->pdata[i];
    g_ptr_array_add(types, type_is_record(type) ? gen->pointer : value_type(gen, type));
  }
  return LLVMFunctionType(value_type(gen, result), (LLVMTypeRef *)types->pdata, types->len,
                          signature->is_variadic);
}

static void pass_by_value(struct generator *gen, LLVMValueRef holder, LLVMAttributeIndex index,
                          const struct type *record) {
  static const char name[] = "byval";
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  ir_add_attribute(holder, index,
                   LLVMCreateTypeAttribute(gen->context, kind, memory_type(gen, record)));
  ir_add_attribute(holder, index, ir_flag(gen->context, "align", IR_BYTES_PER_WORD));
}

void signature_annotate(struct generator *gen, const struct signature *signature,
                        LLVMValueRef holder) {
  const struct type *result = signature->result;
  if (type_is_integer(result) && type_size_words(result) == 1)
    ir_add_attribute(holder, LLVMAttributeReturnIndex,
                     ir_flag(gen->context, type_is_signed(result) ? "signext" : "zeroext", 0));
  LLVMAttributeIndex first = type_is_record(result) ? 2 : 1;
  for (unsigned i = 0; i < signature->parameters->len; i++) {
    const struct type *type = signature->parameters->pdata[i];
    if (type_is_record(type))
      pass_by_value(gen, holder, first + i, type);
    else if (type->kind == TYPE_POINTER && type->qualifiers & QUALIFIER_RESTRICT)
      ir_add_attribute(holder, first + i, ir_flag(gen->context, "noalias", 0));
  }
}
