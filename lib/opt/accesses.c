/* The addresses in a loop as linear functions of its counters, for dependence tests.
 *
 * Addresses wrap at 64K words, as 16-bit indexes do. So an index is linear modulo that size whether
 * or not its arithmetic overflows, and however it is extended. */
#include "analyses.h"

enum { MAX_EXPRESSION_DEPTH = 8 };

struct analysis {
  const struct loop *loop;
  const LLVMValueRef *counters;
  LLVMModuleRef module;
  struct access access;
};

static bool add_term(struct access *access, LLVMValueRef value, int factor) {
  for (unsigned i = 0; i < MAX_FIXED_TERMS; i++) {
    if (!access->terms[i].value) {
      access->terms[i].value = value;
      access->terms[i].factor = factor;
      return true;
    }
  }
  return false;
}

static int wrap(uint64_t words) {
  return (int16_t)words;
}

/* Adds `factor` words for each unit of `index`. */
static bool add_index(struct analysis *analysis, LLVMValueRef index, int factor, unsigned depth) {
  struct access *access = &analysis->access;
  unsigned width_bits = LLVMGetIntTypeWidth(LLVMTypeOf(index));
  if (depth > MAX_EXPRESSION_DEPTH || width_bits < IR_BITS_PER_WORD || width_bits > 64)
    return false;
  if (LLVMIsAConstantInt(index)) {
    access->offset_words = wrap(access->offset_words + factor * LLVMConstIntGetZExtValue(index));
    return true;
  }
  for (unsigned i = 0; i < MAX_NEST_DEPTH; i++) {
    if (index == analysis->counters[i]) {
      access->stride_words[i] = wrap(access->stride_words[i] + factor);
      return true;
    }
  }
  if (!loop_computes(analysis->loop, index))
    return add_term(access, index, factor);
  LLVMOpcode opcode = opcode_of(index);
  if (opcode == LLVMSExt || opcode == LLVMZExt)
    return add_index(analysis, LLVMGetOperand(index, 0), factor, depth + 1);
  if (!LLVMIsABinaryOperator(index))
    return false;
  LLVMValueRef left = LLVMGetOperand(index, 0), right = LLVMGetOperand(index, 1);
  if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(index)))
    return add_index(analysis, left, factor, depth + 1) &&
           add_index(analysis, right, opcode == LLVMSub ? -factor : factor, depth + 1);
  if ((opcode != LLVMMul && opcode != LLVMShl) || !LLVMIsAConstantInt(right))
    return false;
  uint64_t amount = LLVMConstIntGetZExtValue(right);
  uint64_t multiplier = opcode == LLVMMul ? amount : UINT64_C(1) << MIN(amount, IR_BITS_PER_WORD);
  return add_index(analysis, left, wrap(factor * multiplier), depth + 1);
}

/* LLVM spells a constant offset in bytes. */
static bool add_offsets(struct analysis *analysis, LLVMValueRef gep) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  if (type == LLVMInt8TypeInContext(ir_context(gep))) {
    LLVMValueRef bytes = LLVMIsAConstantInt(LLVMGetOperand(gep, 1));
    if (bytes)
      analysis->access.offset_words =
          wrap(analysis->access.offset_words + LLVMConstIntGetZExtValue(bytes) / IR_BYTES_PER_WORD);
    return bytes;
  }
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    if (i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
      return false;
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (!add_index(analysis, LLVMGetOperand(gep, i), wrap(size_in_words(analysis->module, type)),
                   0))
      return false;
  }
  return true;
}

static bool analyze(struct analysis *analysis, LLVMValueRef instruction) {
  bool is_store = LLVMIsAStoreInst(instruction);
  LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(instruction, 0) : instruction);
  analysis->access = (struct access){
      .is_store = is_store, .size_words = MAX((int)size_in_words(analysis->module, type), 1)};
  LLVMValueRef address = accessed_address(instruction);
  for (; opcode_of(address) == LLVMGetElementPtr; address = LLVMGetOperand(address, 0))
    if (!add_offsets(analysis, address))
      return false;
  analysis->access.base = address;
  return !loop_computes(analysis->loop, address) && !LLVMGetVolatile(instruction);
}

GArray *find_accesses(struct arena *arena, const struct loop *loop,
                      const LLVMValueRef counters[MAX_NEST_DEPTH]) {
  struct analysis analysis = {
      loop, counters, LLVMGetGlobalParent(LLVMGetBasicBlockParent(loop->header)), {0}};
  GArray *accesses = arena_array(arena, sizeof(struct access));
  const GPtrArray *instructions = loop_instructions(arena, loop);
  for (unsigned i = 0; i < instructions->len; i++) {
    LLVMValueRef instruction = instructions->pdata[i];
    bool is_access = accessed_address(instruction);
    if (is_access ? !analyze(&analysis, instruction) : is_opaque_call(instruction))
      return NULL;
    if (is_access)
      g_array_append_val(accesses, analysis.access);
  }
  return accesses;
}

static bool is_object(LLVMValueRef base) {
  return LLVMIsAGlobalVariable(base) || LLVMIsAAllocaInst(base) ||
         (LLVMIsAArgument(base) && ir_parameter_has_flag(base, "noalias"));
}

/* Whether `other`, which is not `base`, cannot point into it. */
static bool excludes(LLVMValueRef base, LLVMValueRef other) {
  return is_object(base) &&
         (is_object(other) || (LLVMIsAArgument(other) && !LLVMIsAGlobalVariable(base)));
}

bool are_independent(const struct access *a, const struct access *b) {
  return (!a->is_store && !b->is_store) ||
         (a->base != b->base && (excludes(a->base, b->base) || excludes(b->base, a->base)));
}

bool move_together(const struct access *a, const struct access *b) {
  for (unsigned i = 0; i < MAX_FIXED_TERMS; i++)
    if (a->terms[i].value != b->terms[i].value || a->terms[i].factor != b->terms[i].factor)
      return false;
  return a->base == b->base &&
         memcmp(a->stride_words, b->stride_words, sizeof a->stride_words) == 0;
}
