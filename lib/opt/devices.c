/* Accesses at addresses made from integers, which are volatile whatever the source says.
 *
 * Firmware reaches its peripherals through such addresses and often forgets `volatile`; dropping
 * the first of two stores to the watchdog's key register resets the chip. An address is traced back
 * through offsets, phis, parameters and results, and through the objects that it is stored in. This
 * runs when variables have become SSA values, and before any pass that would merge two accesses. */
#include "passes.h"

/* A value's depth is the number of loads between it and the address: in `driver->timer->count`,
 * that of `driver` is 1. The members of an object are not told apart. */
enum { DEPTHS = 3, MAX_ROUNDING = 511 };

struct source {
  LLVMValueRef value;
  unsigned depth;
};

struct tracer {
  GHashTable *plain[DEPTHS]; /* values known not to lead to an integer */
  GHashTable *seen[DEPTHS];  /* by the current trace */
  GArray *sources;           /* all that it has seen, in order */
};

static void follow(struct tracer *tracer, LLVMValueRef value, unsigned depth) {
  if (depth < DEPTHS && !g_hash_table_contains(tracer->plain[depth], value) &&
      g_hash_table_add(tracer->seen[depth], value))
    g_array_append_vals(tracer->sources, &(struct source){value, depth}, 1);
}

static void follow_operands(struct tracer *tracer, LLVMValueRef value, int first, unsigned depth) {
  for (int i = first; i < LLVMGetNumOperands(value); i++)
    follow(tracer, LLVMGetOperand(value, i), depth);
}

static void follow_arguments(struct tracer *tracer, LLVMValueRef parameter, unsigned depth) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = parameter_index(parameter);
  IR_FOR_USES (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (callee_of(call) == function && index < LLVMGetNumArgOperands(call))
      follow(tracer, LLVMGetOperand(call, index), depth);
  }
}

static void follow_results(struct tracer *tracer, LLVMValueRef function, unsigned depth) {
  IR_FOR_BLOCKS (block, function)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      follow_operands(tracer, LLVMGetBasicBlockTerminator(block), 0, depth);
}

/* What points into the same object as `address`, because `user` makes it so; or NULL. */
static LLVMValueRef derived_address(LLVMValueRef address, LLVMValueRef user) {
  LLVMOpcode opcode = opcode_of(user);
  if (opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect ||
      without_address_mask(user) != user)
    return user;
  LLVMValueRef callee = callee_of(user);
  unsigned count = callee ? MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(user)) : 0;
  for (unsigned i = 0; i < count; i++)
    if (LLVMGetOperand(user, i) == address)
      return LLVMGetParam(callee, i);
  return NULL;
}

/* All that a variable may hold: its initializer, and what is stored or copied into it. */
static void follow_contents(struct tracer *tracer, LLVMValueRef variable, unsigned depth) {
  if (LLVMIsAGlobalVariable(variable) && LLVMGetInitializer(variable))
    follow(tracer, LLVMGetInitializer(variable), depth - 1);
  g_autoptr(GPtrArray) addresses = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(addresses, variable);
  for (unsigned i = 0; i < addresses->len; i++) {
    LLVMValueRef address = addresses->pdata[i];
    IR_FOR_USES (use, address) {
      LLVMValueRef user = LLVMGetUser(use), derived = derived_address(address, user);
      if (LLVMIsAStoreInst(user) && is_pointer_in(LLVMGetOperand(user, 0), IR_SPACE_STORED))
        follow(tracer, LLVMGetOperand(user, 0), depth - 1);
      else if (LLVMIsAMemIntrinsic(user) && LLVMGetOperand(user, 0) == address)
        follow(tracer, LLVMGetOperand(user, 1), depth);
      else if (derived && g_hash_table_add(seen, derived))
        g_ptr_array_add(addresses, derived);
    }
  }
}

/* The pointer that an address is made from by rounding it or adding a little; or NULL. */
static LLVMValueRef pointer_behind(LLVMValueRef number) {
  while (opcode_of(number) != LLVMPtrToInt) {
    LLVMOpcode opcode = opcode_of(number);
    LLVMValueRef amount =
        LLVMIsABinaryOperator(number) ? LLVMIsAConstantInt(LLVMGetOperand(number, 1)) : NULL;
    if (opcode == LLVMAdd && !amount && LLVMIsAConstantInt(LLVMGetOperand(number, 0)) &&
        ABS(LLVMConstIntGetSExtValue(LLVMGetOperand(number, 0))) <= MAX_ROUNDING) {
      number = LLVMGetOperand(number, 1);
      continue;
    }
    int64_t size = amount ? LLVMConstIntGetSExtValue(amount) : 0;
    bool is_near = amount && (opcode == LLVMShl || opcode == LLVMLShr ? size == 1
                              : opcode == LLVMAnd
                                  ? (uint16_t)~size <= MAX_ROUNDING
                                  : (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr) &&
                                        ABS(size) <= MAX_ROUNDING);
    if (!is_near && opcode != LLVMIntToPtr && opcode != LLVMZExt && opcode != LLVMTrunc)
      return NULL;
    number = LLVMGetOperand(number, 0);
  }
  return LLVMGetOperand(number, 0);
}

static void follow_sources(struct tracer *tracer, LLVMValueRef value, unsigned depth) {
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast ||
      without_address_mask(value) != value)
    follow(tracer, LLVMGetOperand(value, 0), depth);
  else if (opcode == LLVMPHI || LLVMIsAConstantArray(value) || LLVMIsAConstantStruct(value))
    follow_operands(tracer, value, 0, depth);
  else if (opcode == LLVMSelect)
    follow_operands(tracer, value, 1, depth);
  else if (opcode == LLVMIntToPtr && pointer_behind(value))
    follow(tracer, pointer_behind(value), depth);
  else if (opcode == LLVMLoad)
    follow(tracer, accessed_address(value), depth + 1);
  else if (LLVMIsAArgument(value))
    follow_arguments(tracer, value, depth);
  else if (callee_of(value))
    follow_results(tracer, callee_of(value), depth);
  else if (depth && (LLVMIsAGlobalVariable(value) || LLVMIsAAllocaInst(value)))
    follow_contents(tracer, value, depth);
}

/* Null counts only when it is indexed outright: as an argument or in a variable it means "none". */
static bool is_device_address(struct tracer *tracer, LLVMValueRef address) {
  if (!is_pointer_in(address, IR_SPACE_DATA))
    return false;
  if (LLVMIsAConstantPointerNull(base_of(address)))
    return true;
  for (unsigned depth = 0; depth < DEPTHS; depth++)
    g_hash_table_remove_all(tracer->seen[depth]);
  g_array_set_size(tracer->sources, 0);
  follow(tracer, address, 0);
  for (unsigned i = 0; i < tracer->sources->len; i++) {
    struct source source = g_array_index(tracer->sources, struct source, i);
    if (source.depth == 0 && opcode_of(source.value) == LLVMIntToPtr &&
        !pointer_behind(source.value))
      return true;
    follow_sources(tracer, source.value, source.depth);
  }
  for (unsigned i = 0; i < tracer->sources->len; i++) {
    struct source source = g_array_index(tracer->sources, struct source, i);
    g_hash_table_add(tracer->plain[source.depth], source.value);
  }
  return false;
}

static void mark_access(struct tracer *tracer, LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  if (address && !LLVMGetVolatile(instruction) && is_device_address(tracer, address))
    LLVMSetVolatile(instruction, true);
  if (LLVMIsAMemIntrinsic(instruction) &&
      (is_device_address(tracer, LLVMGetOperand(instruction, 0)) ||
       is_device_address(tracer, LLVMGetOperand(instruction, 1))))
    ir_make_move_volatile(instruction);
}

void mark_device_accesses(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  struct tracer tracer = {.sources = arena_array(arena, sizeof(struct source))};
  for (unsigned depth = 0; depth < DEPTHS; depth++) {
    tracer.plain[depth] = arena_table(arena, NULL, NULL);
    tracer.seen[depth] = arena_table(arena, NULL, NULL);
  }
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_CODE (instruction, function)
      mark_access(&tracer, instruction);
  arena_free(arena);
}
