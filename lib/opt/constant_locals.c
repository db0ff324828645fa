/* Local arrays that hold constants and are only read, by the functions that they are passed to:
 *
 *     char title[] = "Saved"; show(title);     =>     show(&pool[12]);
 *
 * Each would be copied from program memory at every call. Start-up now sets them once, from records
 * that the linker can pack, and equal ones are kept once. That takes RAM for good, so it is done
 * only with RAM to spare. The pool is a variable, since many projects have no working .const. */
#include "passes.h"

#include <llvm-c/Target.h>
#include <string.h>

enum { UNSET = -1, MIN_WORDS = 2, MAX_WORDS = 256, MAX_ADDRESSES = 256 };

struct local {
  LLVMValueRef alloca;
  LLVMTargetDataRef layout;
  unsigned size_words;
  int32_t words[MAX_WORDS]; /* each a number, or UNSET */
  GPtrArray *writers;
  bool is_passed;
};

/* Contents. Nothing may count on a word before it is set, so the order of the writes is of no
 * concern, as long as they agree. */

static bool set_word(struct local *local, int64_t at, uint16_t word) {
  if (at < 0 || at >= local->size_words || (local->words[at] != UNSET && local->words[at] != word))
    return false;
  local->words[at] = word;
  return true;
}

static bool set_constant(struct local *local, int64_t at, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  int64_t end = at + (int64_t)(LLVMABISizeOfType(local->layout, type) / IR_BYTES_PER_WORD);
  bool is_number = LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(type) <= 64, is_set = true;
  if (is_number || LLVMIsAConstantAggregateZero(value)) {
    for (uint64_t bits = is_number ? LLVMConstIntGetZExtValue(value) : 0; at < end;
         bits >>= IR_BITS_PER_WORD)
      is_set &= set_word(local, at++, (uint16_t)bits);
    return is_set;
  }
  if (!LLVMIsAConstantDataArray(value) && !LLVMIsAConstantArray(value) &&
      !LLVMIsAConstantStruct(value))
    return false;
  for (unsigned i = 0; is_set && at < end && LLVMGetAggregateElement(value, i); i++) {
    LLVMValueRef element = LLVMGetAggregateElement(value, i);
    is_set = set_constant(local, at, element);
    at += (int64_t)(LLVMABISizeOfType(local->layout, LLVMTypeOf(element)) / IR_BYTES_PER_WORD);
  }
  return is_set;
}

static bool set_block(struct local *local, int64_t at, LLVMValueRef move) {
  LLVMValueRef source = LLVMGetOperand(move, 1),
               bytes = LLVMIsAConstantInt(LLVMGetOperand(move, 2));
  if (!bytes || !LLVMIsNull(LLVMGetOperand(move, 3)))
    return false;
  if (LLVMIsAMemSetInst(move)) {
    bool is_set = is_constant_of(source, 0);
    for (uint64_t done = 0; is_set && done < LLVMConstIntGetZExtValue(bytes);
         done += IR_BYTES_PER_WORD)
      is_set = set_word(local, at++, 0);
    return is_set;
  }
  return LLVMIsAGlobalVariable(source) && is_local(source) && LLVMIsGlobalConstant(source) &&
         LLVMABISizeOfType(local->layout, LLVMGlobalGetValueType(source)) ==
             LLVMConstIntGetZExtValue(bytes) &&
         set_constant(local, at, LLVMGetInitializer(source));
}

/* In words, or UNSET. LLVM has made each constant offset one of bytes. */
static int64_t offset_in(const struct local *local, LLVMValueRef address) {
  if (address == local->alloca)
    return 0;
  bool is_plain =
      LLVMIsAGetElementPtrInst(address) && LLVMGetOperand(address, 0) == local->alloca &&
      LLVMGetGEPSourceElementType(address) == LLVMInt8TypeInContext(ir_context(address)) &&
      LLVMIsAConstantInt(LLVMGetOperand(address, 1));
  return is_plain ? LLVMConstIntGetSExtValue(LLVMGetOperand(address, 1)) / IR_BYTES_PER_WORD
                  : UNSET;
}

static bool add_writer(struct local *local, LLVMValueRef address, LLVMValueRef writer) {
  int64_t at = offset_in(local, address);
  g_ptr_array_add(local->writers, writer);
  if (at < 0)
    return false;
  return LLVMIsAStoreInst(writer)
             ? !LLVMGetVolatile(writer) && set_constant(local, at, LLVMGetOperand(writer, 0))
             : set_block(local, at, writer);
}

/* Uses */

static bool library_only_reads(LLVMValueRef function, unsigned index) {
  static const char *const readers[] = {"_strlen", "_strcmp", "_strncmp", "_memcmp",
                                        "_puts",   "_atoi",   NULL};
  static const char *const copiers[] = {"_strcpy", "_strncpy", "_strcat", "_memcpy", NULL};
  return g_strv_contains(readers, ir_name(function)) ||
         (index == 1 && g_strv_contains(copiers, ir_name(function)));
}

static void add_address(GPtrArray *addresses, LLVMValueRef address) {
  if (!g_ptr_array_find(addresses, address, NULL))
    g_ptr_array_add(addresses, address);
}

static bool follow_call(LLVMValueRef call, LLVMValueRef address, GPtrArray *addresses) {
  LLVMValueRef callee = callee_of(call);
  if (!callee || (!LLVMIsDeclaration(callee) &&
                  LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee)))
    return false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    if (LLVMGetOperand(call, i) != address)
      continue;
    if (LLVMIsDeclaration(callee)
            ? !library_only_reads(callee, i)
            : !is_local(callee) || !is_optimized(callee) || i >= LLVMCountParams(callee))
      return false;
    if (!LLVMIsDeclaration(callee))
      add_address(addresses, LLVMGetParam(callee, i));
  }
  return true;
}

/* Equal arrays come to have equal addresses, so these may be compared only with null. */
static bool follow_use(struct local *local, LLVMValueRef address, LLVMValueRef user,
                       GPtrArray *addresses) {
  LLVMOpcode opcode = opcode_of(user);
  if (opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect) {
    add_address(addresses, user);
    return true;
  }
  if (opcode == LLVMStore || (LLVMIsAMemIntrinsic(user) && LLVMGetOperand(user, 0) == address))
    return add_writer(local, address, user);
  if (calls_name(user, "llvm.lifetime.")) {
    g_ptr_array_add(local->writers, user);
    return address == local->alloca;
  }
  local->is_passed |= is_real_call(user);
  return opcode == LLVMLoad || LLVMIsAMemIntrinsic(user) ||
         (opcode == LLVMICmp && LLVMIsAConstantPointerNull(LLVMGetOperand(user, 1))) ||
         (is_real_call(user) && follow_call(user, address, addresses));
}

static bool is_constant(struct local *local) {
  g_autoptr(GPtrArray) addresses = g_ptr_array_new();
  g_ptr_array_add(addresses, local->alloca);
  memset(local->words, UNSET, sizeof local->words);
  FOR_EACH (struct LLVMOpaqueValue, address, addresses) {
    IR_FOR_USES (use, address)
      if (addresses->len > MAX_ADDRESSES ||
          !follow_use(local, address, LLVMGetUser(use), addresses))
        return false;
  }
  for (unsigned i = 0; i < local->size_words; i++)
    if (local->words[i] == UNSET)
      return false;
  return local->is_passed;
}

/* The pool */

struct pool {
  GArray *words; /* of int32_t */
  unsigned max_words;
  LLVMValueRef stand_in;
};

static unsigned find_in_pool(const struct pool *pool, const struct local *local) {
  for (unsigned at = 0; at + local->size_words <= pool->words->len; at++)
    if (!memcmp(&g_array_index(pool->words, int32_t, at), local->words,
                local->size_words * sizeof *local->words))
      return at;
  return pool->words->len;
}

static void move_to_pool(struct pool *pool, const struct local *local) {
  unsigned at = find_in_pool(pool, local);
  if (at + local->size_words > pool->max_words)
    return;
  if (at == pool->words->len)
    g_array_append_vals(pool->words, local->words, local->size_words);
  FOR_EACH (struct LLVMOpaqueValue, writer, local->writers)
    LLVMInstructionEraseFromParent(writer);
  LLVMValueRef index = LLVMConstInt(LLVMInt32TypeInContext(ir_context(local->alloca)), at, false);
  replace_instruction(local->alloca, LLVMConstInBoundsGEP2(LLVMGlobalGetValueType(pool->stand_in),
                                                           pool->stand_in, &index, 1));
}

static void pool_locals(struct pool *pool, LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  g_autoptr(GPtrArray) allocas = g_ptr_array_new();
  IR_FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(function))
    if (LLVMIsAAllocaInst(instruction) && is_constant_of(LLVMGetOperand(instruction, 0), 1))
      g_ptr_array_add(allocas, instruction);
  FOR_EACH (struct LLVMOpaqueValue, object, allocas) {
    g_autoptr(GPtrArray) writers = g_ptr_array_new();
    struct local local = {object, LLVMGetModuleDataLayout(module),
                          size_in_words(module, LLVMGetAllocatedType(object)), .writers = writers};
    if (local.size_words >= MIN_WORDS && local.size_words <= MAX_WORDS && is_constant(&local))
      move_to_pool(pool, &local);
  }
}

static void define_pool(const struct pool *pool) {
  LLVMTypeRef word = LLVMGlobalGetValueType(pool->stand_in);
  g_autofree LLVMValueRef *words = g_new(LLVMValueRef, pool->words->len);
  for (unsigned i = 0; i < pool->words->len; i++)
    words[i] = LLVMConstInt(word, g_array_index(pool->words, int32_t, i), false);
  ir_replace_global(
      pool->stand_in,
      copy_variable(pool->stand_in, LLVMConstArray2(word, words, pool->words->len), IR_SPACE_DATA));
}

void pool_constant_locals(LLVMModuleRef module, unsigned ram_words) {
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(int32_t));
  struct pool pool = {words, spare_ram_words(module, ram_words),
                      LLVMAddGlobal(module, LLVMInt16TypeInContext(LLVMGetModuleContext(module)),
                                    "constant_locals")};
  LLVMSetLinkage(pool.stand_in, LLVMInternalLinkage);
  IR_FOR_FUNCTIONS (function, module)
    if (is_optimized(function))
      pool_locals(&pool, function);
  if (words->len)
    define_pool(&pool);
  else
    LLVMDeleteGlobal(pool.stand_in);
}
