/* Accesses at addresses made from integers, which are volatile whatever the source says.
 *
 * Firmware reaches its peripherals through such addresses and often forgets `volatile`; dropping
 * the first of two stores to the watchdog's key register resets the chip. An address is traced back
 * through offsets, phis, parameters and static pointers. This runs when variables have become SSA
 * values, and before any pass that would merge two accesses. */
#include "optimizer.h"

struct tracer {
  GHashTable *plain;  /* values known not to come from an integer */
  GHashTable *seen;   /* by the current trace */
  GPtrArray *sources; /* all that it has seen, in order */
};

static void follow(struct tracer *tracer, LLVMValueRef value) {
  if (!g_hash_table_contains(tracer->plain, value) && g_hash_table_add(tracer->seen, value))
    g_ptr_array_add(tracer->sources, value);
}

static void follow_operands(struct tracer *tracer, LLVMValueRef value, int first) {
  for (int i = first; i < LLVMGetNumOperands(value); i++)
    follow(tracer, LLVMGetOperand(value, i));
}

static void follow_arguments(struct tracer *tracer, LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = parameter_index(parameter);
  IR_FOR_USES (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (callee_of(call) == function && index < LLVMGetNumArgOperands(call))
      follow(tracer, LLVMGetOperand(call, index));
  }
}

/* What a static variable may hold at `address`: anything in its initializer, or stored there. */
static void follow_contents(struct tracer *tracer, LLVMValueRef address) {
  LLVMValueRef variable = LLVMIsAGlobalVariable(base_of(address));
  if (!variable)
    return;
  if (LLVMGetInitializer(variable))
    follow(tracer, LLVMGetInitializer(variable));
  IR_FOR_USES (use, address) {
    LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
    if (store && accessed_address(store) == address)
      follow(tracer, LLVMGetOperand(store, 0));
  }
}

static void follow_sources(struct tracer *tracer, LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast)
    follow(tracer, LLVMGetOperand(value, 0));
  else if (opcode == LLVMPHI || LLVMIsAConstantArray(value) || LLVMIsAConstantStruct(value))
    follow_operands(tracer, value, 0);
  else if (opcode == LLVMSelect)
    follow_operands(tracer, value, 1);
  else if (opcode == LLVMLoad)
    follow_contents(tracer, accessed_address(value));
  else if (LLVMIsAArgument(value))
    follow_arguments(tracer, value);
}

/* Null counts only when it is indexed outright: as an argument or in a variable it means "none". */
static bool is_device_address(struct tracer *tracer, LLVMValueRef address) {
  if (!is_pointer_in(address, IR_SPACE_DATA))
    return false;
  if (LLVMIsAConstantPointerNull(base_of(address)))
    return true;
  g_hash_table_remove_all(tracer->seen);
  g_ptr_array_set_size(tracer->sources, 0);
  follow(tracer, address);
  for (unsigned i = 0; i < tracer->sources->len; i++) {
    if (opcode_of(tracer->sources->pdata[i]) == LLVMIntToPtr)
      return true;
    follow_sources(tracer, tracer->sources->pdata[i]);
  }
  for (unsigned i = 0; i < tracer->sources->len; i++)
    g_hash_table_add(tracer->plain, tracer->sources->pdata[i]);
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
  g_autoptr(GHashTable) plain = g_hash_table_new(NULL, NULL), seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  struct tracer tracer = {plain, seen, sources};
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_CODE (instruction, function)
      mark_access(&tracer, instruction);
}
