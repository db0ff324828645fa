/* Notes on what the linker cannot tell from the machine code: the numbers from which the program
 * makes addresses by indexing, and the types of functions that it calls through pointers.
 *
 *     *(int *)(0x800 + i) = 0;        addresses.up 2048
 *     static int *const p = 0x300;    addresses.up 768, as whoever gets the pointer may index it */
#include "estimate_blocks.h"

#include "c2xx/notes.h"

#include <llvm-c/Target.h>

enum { FIRST_RAM_ADDRESS = 0x60, MAX_SLICE_VALUES = 2000 };

/* The values that one integer is made from. */
struct slice {
  GHashTable *seen;
  GArray *numbers;
  bool has_pointer; /* then its numbers are offsets */
  bool goes_down;
};

static void trace(struct slice *slice, LLVMValueRef value, unsigned scale);

static void trace_stores(struct slice *slice, LLVMValueRef address, unsigned scale) {
  IR_FOR_USES (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == address)
      trace(slice, LLVMGetOperand(user, 0), scale);
    else if (opcode_of(user) == LLVMGetElementPtr)
      trace_stores(slice, user, scale);
  }
}

static void trace_load(struct slice *slice, LLVMValueRef address, unsigned scale) {
  while (opcode_of(address) == LLVMGetElementPtr)
    address = LLVMGetOperand(address, 0);
  if (LLVMIsAGlobalVariable(address) && LLVMGetInitializer(address))
    trace(slice, LLVMGetInitializer(address), scale);
  if (LLVMIsAGlobalVariable(address) || LLVMIsAAllocaInst(address))
    trace_stores(slice, address, scale);
}

static void trace_arguments(struct slice *slice, LLVMValueRef parameter, unsigned scale) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = 0;
  while (LLVMGetParam(function, index) != parameter)
    index++;
  IR_FOR_USES (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (LLVMIsACallInst(call) && LLVMGetCalledValue(call) == function &&
        index < LLVMGetNumArgOperands(call))
      trace(slice, LLVMGetOperand(call, index), scale);
  }
}

static void trace_number(struct slice *slice, LLVMValueRef number, unsigned scale) {
  if (LLVMGetIntTypeWidth(LLVMTypeOf(number)) > CHAR_BIT * sizeof(uint32_t))
    return;
  unsigned address = LLVMConstIntGetZExtValue(number) / scale & UINT16_MAX;
  if (address > UINT16_MAX - FIRST_RAM_ADDRESS)
    slice->goes_down = true;
  else if (address >= FIRST_RAM_ADDRESS)
    g_array_append_val(slice->numbers, address);
}

static bool doubles(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  LLVMValueRef factor = opcode == LLVMShl || opcode == LLVMMul ? LLVMGetOperand(value, 1) : NULL;
  return factor && LLVMIsAConstantInt(factor) &&
         LLVMConstIntGetZExtValue(factor) == (opcode == LLVMShl ? 1 : IR_BYTES_PER_WORD);
}

static void trace_elements(struct slice *slice, LLVMValueRef table, unsigned scale) {
  LLVMValueRef element;
  for (unsigned i = 0; (element = LLVMGetAggregateElement(table, i)); i++)
    trace(slice, element, scale);
}

/* `scale` is what the value has to be divided by to count words. */
static void trace(struct slice *slice, LLVMValueRef value, unsigned scale) {
  if (g_hash_table_size(slice->seen) > MAX_SLICE_VALUES || !g_hash_table_add(slice->seen, value))
    return;
  LLVMOpcode opcode = opcode_of(value);
  slice->has_pointer |= opcode == LLVMPtrToInt;
  slice->goes_down |= opcode == LLVMSub;
  if (LLVMIsAConstantInt(value))
    trace_number(slice, value, scale);
  else if (LLVMIsAConstantDataArray(value) || LLVMIsAConstantArray(value) ||
           LLVMIsAConstantStruct(value))
    trace_elements(slice, value, scale);
  else if (LLVMIsAArgument(value))
    trace_arguments(slice, value, scale);
  else if (opcode == LLVMLoad)
    trace_load(slice, LLVMGetOperand(value, 0), scale);
  else if (scale > 1 && doubles(value))
    trace(slice, LLVMGetOperand(value, 0), 1);
  else if (opcode == LLVMSub || opcode == LLVMAnd || opcode == LLVMZExt || opcode == LLVMSExt ||
           opcode == LLVMTrunc || opcode == LLVMFreeze)
    trace(slice, LLVMGetOperand(value, 0), scale);
  else if (opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMPHI || opcode == LLVMSelect)
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++)
      trace(slice, LLVMGetOperand(value, i), scale);
}

struct noter {
  GString *out;
  GHashTable *written; /* the lines */
};

static void note_once(const struct noter *noter, struct note note) {
  GString *line = g_string_new(NULL);
  note_write(line, &note);
  if (!g_hash_table_contains(noter->written, line->str))
    g_string_append(noter->out, line->str);
  g_hash_table_add(noter->written, g_string_free(line, FALSE));
}

/* Whether the user moves the pointer, or what it becomes, to lower addresses. */
static bool steps_down(LLVMValueRef user, unsigned depth) {
  LLVMOpcode opcode = opcode_of(user);
  if (opcode == LLVMGetElementPtr) {
    LLVMValueRef index = LLVMGetOperand(user, LLVMGetNumOperands(user) - 1);
    while (opcode_of(index) == LLVMSExt || doubles(index))
      index = LLVMGetOperand(index, 0);
    return LLVMIsAConstantInt(index)
               ? LLVMConstIntGetSExtValue(index) < 0
               : opcode_of(index) == LLVMSub && LLVMIsNull(LLVMGetOperand(index, 0));
  }
  if (opcode == LLVMPHI && depth)
    IR_FOR_USES (use, user)
      if (steps_down(LLVMGetUser(use), depth - 1))
        return true;
  return false;
}

static void note_cast(const struct noter *noter, LLVMValueRef cast, LLVMValueRef user) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(cast));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(unsigned));
  struct slice slice = {seen, numbers, false, steps_down(user, 2)};
  if (space <= IR_SPACE_STORED)
    trace(&slice, LLVMGetOperand(cast, 0), space == IR_SPACE_STORED ? 1 : IR_BYTES_PER_WORD);
  for (guint i = 0; !slice.has_pointer && i < numbers->len; i++)
    for (int down = 0; down <= slice.goes_down; down++)
      note_once(noter, (struct note){down ? NOTE_ADDRESSES_DOWN : NOTE_ADDRESSES_UP,
                                     .number = g_array_index(numbers, unsigned, i)});
}

static void note_constant(const struct noter *noter, LLVMValueRef constant, LLVMValueRef user) {
  if (opcode_of(constant) == LLVMIntToPtr)
    note_cast(noter, constant, user);
  for (int i = 0; !LLVMIsAGlobalValue(constant) && i < LLVMGetNumOperands(constant); i++)
    note_constant(noter, LLVMGetOperand(constant, i), user);
}

/* The words of each parameter, which is all that a call through a cast has to get right. */
static void note_type(const struct noter *noter, enum note_kind kind, LLVMValueRef function,
                      LLVMTypeRef type) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
  unsigned count = LLVMCountParamTypes(type);
  g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
  g_autoptr(GString) text = g_string_new("(");
  LLVMGetParamTypes(type, parameters);
  for (unsigned i = 0; i < count; i++)
    g_string_append_printf(text, "%s%llu", i ? "," : "",
                           LLVMGetTypeKind(parameters[i]) == LLVMPointerTypeKind
                               ? 1
                               : LLVMABISizeOfType(layout, parameters[i]) / IR_BYTES_PER_WORD);
  note_once(noter,
            (struct note){kind, ir_name(function), .object = g_string_append_c(text, ')')->str});
}

static void note_instruction(const struct noter *noter, LLVMValueRef function,
                             LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  if (callee && !LLVMIsAFunction(callee) && !LLVMIsAInlineAsm(callee))
    note_type(noter, NOTE_CALLS_TYPE, function, LLVMGetCalledFunctionType(instruction));
  if (LLVMIsAIntToPtrInst(instruction))
    note_cast(noter, instruction, instruction);
  /* The machine code shows a plain access by itself. */
  int accessed = LLVMIsALoadInst(instruction) ? 0 : LLVMIsAStoreInst(instruction) ? 1 : -1;
  for (int i = 0; !LLVMIsAICmpInst(instruction) && i < LLVMGetNumOperands(instruction); i++)
    if (i != accessed && LLVMGetOperand(instruction, i) != callee &&
        LLVMIsAConstant(LLVMGetOperand(instruction, i)))
      note_constant(noter, LLVMGetOperand(instruction, i), instruction);
}

void note_pointers(LLVMModuleRef module, GString *out) {
  g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct noter noter = {out, written};
  IR_FOR_FUNCTIONS (function, module) {
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    if (!LLVMIsDeclaration(function) && !LLVMIsFunctionVarArg(type))
      note_type(&noter, NOTE_TYPE, function, type);
    IR_FOR_CODE (instruction, function)
      note_instruction(&noter, function, instruction);
  }
  IR_FOR_GLOBALS (variable, module)
    if (LLVMGetInitializer(variable))
      note_constant(&noter, LLVMGetInitializer(variable), variable);
}
