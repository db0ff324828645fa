/* Built-in functions and the DSP intrinsics.
 *
 * All arithmetic is spelled in LLVM's own operations. The optimizer can then fold it, and the back
 * end needs one pattern for an intrinsic and for the same thing written in plain C. */
#include "generator.h"

static LLVMValueRef unary(struct generator *gen, const char *intrinsic, LLVMValueRef value) {
  return ir_call_intrinsic(gen->builder, intrinsic, LLVMTypeOf(value), &value, 1);
}

static LLVMValueRef binary(struct generator *gen, const char *intrinsic, LLVMValueRef left,
                           LLVMValueRef right) {
  return ir_call_intrinsic(gen->builder, intrinsic, LLVMTypeOf(left), (LLVMValueRef[]){left, right},
                           2);
}

/* For the intrinsics that can be told to give poison for one operand. */
static LLVMValueRef total(struct generator *gen, const char *intrinsic, LLVMValueRef value) {
  return binary(gen, intrinsic, value, LLVMConstNull(LLVMInt1TypeInContext(gen->context)));
}

static LLVMValueRef to_word(struct generator *gen, LLVMValueRef value) {
  return LLVMBuildIntCast2(gen->builder, value, gen->word, false, "");
}

static LLVMValueRef long_product(struct generator *gen, const LLVMValueRef *factors) {
  LLVMValueRef left = LLVMBuildSExt(gen->builder, factors[0], gen->index, "");
  LLVMValueRef right = LLVMBuildSExt(gen->builder, factors[1], gen->index, "");
  return LLVMBuildNSWMul(gen->builder, left, right, "");
}

static LLVMValueRef saturate_to_word(struct generator *gen, LLVMValueRef value) {
  value = binary(gen, "llvm.smin", value, index_constant(gen, INT16_MAX));
  return to_word(gen, binary(gen, "llvm.smax", value, index_constant(gen, INT16_MIN)));
}

static LLVMValueRef q31_product(struct generator *gen, const LLVMValueRef *factors) {
  LLVMValueRef product = long_product(gen, factors);
  return binary(gen, "llvm.sadd.sat", product, product);
}

static LLVMValueRef q15_product(struct generator *gen, const LLVMValueRef *factors) {
  return to_word(gen, LLVMBuildAShr(gen->builder, q31_product(gen, factors),
                                    index_constant(gen, IR_BITS_PER_WORD), ""));
}

static LLVMValueRef saturated_magnitude(struct generator *gen, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  uint64_t largest = (UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1)) - 1;
  return binary(gen, "llvm.umin", total(gen, "llvm.abs", value),
                LLVMConstInt(type, largest, false));
}

static LLVMValueRef redundant_sign_bits(struct generator *gen, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMValueRef top = LLVMConstInt(type, LLVMGetIntTypeWidth(type) - 1, false);
  LLVMValueRef signs = LLVMBuildAShr(gen->builder, value, top, "");
  LLVMValueRef zeros = total(gen, "llvm.ctlz", LLVMBuildXor(gen->builder, value, signs, ""));
  return LLVMBuildSub(gen->builder, to_word(gen, zeros), word_constant(gen, 1), "");
}

static LLVMValueRef checked(struct generator *gen, const struct expr *call, const char *operation,
                            const LLVMValueRef *arguments) {
  const struct type *type = call->arguments[0]->type;
  const char *intrinsic = arena_printf(gen->arena, "llvm.%c%s.with.overflow",
                                       type_is_signed(type) ? 's' : 'u', operation);
  LLVMValueRef pair = binary(gen, intrinsic, arguments[0], arguments[1]);
  emit_store(gen, (struct place){.type = type, .address = arguments[2]},
             LLVMBuildExtractValue(gen->builder, pair, 0, ""));
  return to_word(gen, LLVMBuildExtractValue(gen->builder, pair, 1, ""));
}

static LLVMValueRef build_builtin(struct generator *gen, const struct expr *call,
                                  const LLVMValueRef *arguments) {
  LLVMValueRef first = arguments[0];
  switch (call->builtin) {
  case BUILTIN_SADD:
  case BUILTIN_LSADD:
    return binary(gen, "llvm.sadd.sat", first, arguments[1]);
  case BUILTIN_SSUB:
  case BUILTIN_LSSUB:
    return binary(gen, "llvm.ssub.sat", first, arguments[1]);
  case BUILTIN_SAT16:
    return saturate_to_word(gen, first);
  case BUILTIN_SMPY:
    return q15_product(gen, arguments);
  case BUILTIN_LSMPY:
    return q31_product(gen, arguments);
  case BUILTIN_SABS:
  case BUILTIN_LSABS:
    return saturated_magnitude(gen, first);
  case BUILTIN_NORM:
    return redundant_sign_bits(gen, first);
  case BUILTIN_DISABLE_INTERRUPTS:
    return build_machine_op(gen, MACHINE_DISABLE_INTERRUPTS, 0, NULL);
  case BUILTIN_ENABLE_INTERRUPTS:
    return build_machine_op(gen, MACHINE_ENABLE_INTERRUPTS, 0, NULL);
  case BUILTIN_RESTORE_INTERRUPTS:
    return build_machine_op(gen, MACHINE_RESTORE_INTERRUPTS, 0, first);
  case BUILTIN_IDLE:
    return build_machine_op(gen, MACHINE_IDLE, 0, NULL);
  case BUILTIN_DELAY_CYCLES:
    return build_machine_op(gen, MACHINE_DELAY, call->arguments[0]->integer, NULL);
  case BUILTIN_VA_START:
    return unary(gen, "llvm.va_start", first);
  case BUILTIN_UNREACHABLE:
    LLVMBuildUnreachable(gen->builder);
    enter_block(gen, new_block(gen, "dead"));
    return NULL;
  case BUILTIN_EXPECT:
    return gen->options->optimize ? binary(gen, "llvm.expect", first, arguments[1]) : first;
  case BUILTIN_ABS:
    return total(gen, "llvm.abs", first);
  case BUILTIN_FABS:
    return unary(gen, "llvm.fabs", first);
  case BUILTIN_CLZ:
    return to_word(gen, total(gen, "llvm.ctlz", first));
  case BUILTIN_CTZ:
    return to_word(gen, total(gen, "llvm.cttz", first));
  case BUILTIN_POPCOUNT:
    return to_word(gen, unary(gen, "llvm.ctpop", first));
  case BUILTIN_BSWAP:
    return unary(gen, "llvm.bswap", first);
  case BUILTIN_ADD_OVERFLOW:
    return checked(gen, call, "add", arguments);
  case BUILTIN_SUB_OVERFLOW:
    return checked(gen, call, "sub", arguments);
  case BUILTIN_MUL_OVERFLOW:
    return checked(gen, call, "mul", arguments);
  case BUILTIN_FLOAT_BITS:
    return LLVMBuildBitCast(gen->builder, first, gen->index, "");
  }
  g_assert_not_reached();
}

LLVMValueRef emit_builtin(struct generator *gen, const struct expr *call) {
  LLVMValueRef arguments[3] = {0};
  g_assert(call->argument_count <= G_N_ELEMENTS(arguments));
  for (unsigned i = 0; i < call->argument_count; i++)
    arguments[i] = emit_value(gen, call->arguments[i]);
  LLVMValueRef result = build_builtin(gen, call, arguments);
  return call->type->kind == TYPE_VOID ? NULL : result;
}
