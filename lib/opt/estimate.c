/* The notes that tell placement what each function does in one call (see docs/placement.md).
 *
 * Counts are guesses. The flags are promises, on which overlays rely: from each address that a
 * function starts with (a global, a parameter, a local), every use is followed, and one that is
 * not understood counts as an escape. The linker joins the functions' notes across calls. */
#include "c2xx/estimate.h"

#include "c2xx/notes.h"
#include "estimate_blocks.h"

/* What one function does with one address and those derived from it. */
struct address_use {
  char *name;
  GHashTable *derived; /* the set of values */
  double accesses;
  bool may_write, escapes;
};

struct estimator {
  GString *out;
  LLVMModuleRef module;
  char *function_name;
  struct block_estimate blocks;
  GPtrArray *uses;        /* of struct address_use, in order of first mention */
  GHashTable *use_of;     /* by global, parameter, or the function for all its locals */
  GHashTable *understood; /* loads and stores of a known address */
  GHashTable *fixed_addresses;
};

static char *symbol_name(LLVMValueRef global) {
  return g_strdup(ir_name(global));
}

static void free_use(gpointer data) {
  struct address_use *use = data;
  g_free(use->name);
  g_hash_table_unref(use->derived);
  g_free(use);
}

/* Takes over `name`. */
static struct address_use *use_of(struct estimator *estimator, LLVMValueRef key, char *name) {
  struct address_use *use = g_hash_table_lookup(estimator->use_of, key);
  if (use) {
    g_free(name);
    return use;
  }
  use = g_new(struct address_use, 1);
  *use = (struct address_use){.name = name, .derived = g_hash_table_new(NULL, NULL)};
  g_ptr_array_add(estimator->uses, use);
  g_hash_table_insert(estimator->use_of, key, use);
  return use;
}

/* The words that a load, a store or a block operation moves in one call of the function. */
static double words_moved(const struct estimator *estimator, LLVMValueRef instruction) {
  double frequency = estimate_frequency(&estimator->blocks, instruction);
  if (LLVMIsALoadInst(instruction))
    return frequency * size_in_words(estimator->module, LLVMTypeOf(instruction));
  if (LLVMIsAStoreInst(instruction))
    return frequency * size_in_words(estimator->module, LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  return frequency * (double)LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 2)) /
         IR_BYTES_PER_WORD;
}

static void add_access(struct estimator *estimator, struct address_use *use,
                       LLVMValueRef instruction, bool is_write) {
  use->accesses += words_moved(estimator, instruction);
  use->may_write |= is_write;
  use->escapes |= LLVMIsACallInst(instruction) ? !LLVMIsNull(LLVMGetOperand(instruction, 3))
                                               : LLVMGetVolatile(instruction);
  g_hash_table_add(estimator->understood, instruction);
}

static void add_argument(struct estimator *estimator, struct address_use *use, LLVMValueRef call,
                         unsigned index) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAMemIntrinsic(call)) {
    add_access(estimator, use, call, index == 0);
  } else if (LLVMIsAFunction(callee) && !LLVMGetIntrinsicID(callee) &&
             LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
             index < LLVMCountParams(callee)) {
    note_write(estimator->out,
               &(struct note){NOTE_PASS, estimator->function_name, use->name, ir_name(callee),
                              index, .count = estimate_frequency(&estimator->blocks, call)});
  } else {
    use->escapes = true;
  }
}

/* Records that operand `index` of the instruction is the address. Returns whether its result is. */
static bool add_operand(struct estimator *estimator, struct address_use *use,
                        LLVMValueRef instruction, unsigned index) {
  if (LLVMIsAGetElementPtrInst(instruction) || LLVMIsAPHINode(instruction) ||
      LLVMIsASelectInst(instruction) || LLVMIsAAddrSpaceCastInst(instruction) ||
      LLVMIsAFreezeInst(instruction))
    return true;
  if (LLVMIsALoadInst(instruction) || (LLVMIsAStoreInst(instruction) && index == 1))
    add_access(estimator, use, instruction, index == 1);
  else if (LLVMIsACallInst(instruction))
    add_argument(estimator, use, instruction, index);
  else if (!LLVMIsAICmpInst(instruction))
    use->escapes = true;
  return false;
}

static void follow(struct estimator *estimator, struct address_use *use, LLVMValueRef address) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  if (g_hash_table_add(use->derived, address))
    g_ptr_array_add(pending, address);
  while (pending->len) {
    LLVMValueRef value = g_ptr_array_remove_index(pending, pending->len - 1);
    IR_FOR_USES (link, value) {
      LLVMValueRef user = LLVMGetUser(link);
      unsigned index = 0;
      while (LLVMGetOperandUse(user, index) != link)
        index++;
      if (add_operand(estimator, use, user, index) && g_hash_table_add(use->derived, user))
        g_ptr_array_add(pending, user);
    }
  }
}

/* Placement must keep clear of memory that the program reaches by number. */
static void note_fixed_address(struct estimator *estimator, LLVMValueRef constant) {
  if (opcode_of(constant) != LLVMIntToPtr || !LLVMIsAConstantInt(LLVMGetOperand(constant, 0)) ||
      !g_hash_table_add(estimator->fixed_addresses, constant))
    return;
  unsigned long long address = LLVMConstIntGetZExtValue(LLVMGetOperand(constant, 0));
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(constant)) != IR_SPACE_STORED)
    address /= IR_BYTES_PER_WORD;
  note_write(estimator->out, &(struct note){NOTE_ADDRESS, .number = address & UINT16_MAX});
}

static void note_fixed_addresses(struct estimator *estimator, LLVMValueRef constant) {
  note_fixed_address(estimator, constant);
  for (int i = 0; !LLVMIsAGlobalValue(constant) && i < LLVMGetNumOperands(constant); i++)
    note_fixed_addresses(estimator, LLVMGetOperand(constant, i));
}

/* Lets every global within the constant escape. */
static void lose_globals(struct estimator *estimator, LLVMValueRef constant) {
  if (LLVMIsAGlobalVariable(constant))
    use_of(estimator, constant, symbol_name(constant))->escapes = true;
  for (int i = 0; !LLVMIsAGlobalValue(constant) && i < LLVMGetNumOperands(constant); i++)
    lose_globals(estimator, LLVMGetOperand(constant, i));
}

static void add_constant(struct estimator *estimator, LLVMValueRef instruction, unsigned index) {
  LLVMValueRef base = base_of(LLVMGetOperand(instruction, index));
  note_fixed_addresses(estimator, LLVMGetOperand(instruction, index));
  if (LLVMIsAGlobalVariable(base)) {
    struct address_use *use = use_of(estimator, base, symbol_name(base));
    if (add_operand(estimator, use, instruction, index))
      follow(estimator, use, instruction);
    return;
  }
  lose_globals(estimator, base);
  if (LLVMIsAConstantExpr(base) && index == (LLVMIsAStoreInst(instruction) ? 1 : 0))
    g_hash_table_add(estimator->understood, instruction);
}

static void note_call(struct estimator *estimator, LLVMValueRef call) {
  note_write(estimator->out,
             &(struct note){NOTE_CALL, estimator->function_name,
                            .callee = callee_of(call) ? ir_name(callee_of(call)) : "?",
                            .count = estimate_frequency(&estimator->blocks, call)});
}

static void add_instruction(struct estimator *estimator, LLVMValueRef function,
                            LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction))
    follow(estimator, use_of(estimator, function, g_strdup("%local")), instruction);
  if (is_real_call(instruction))
    note_call(estimator, instruction);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (LLVMIsAConstant(LLVMGetOperand(instruction, i)))
      add_constant(estimator, instruction, i);
}

static void note_totals(struct estimator *estimator, LLVMValueRef function) {
  double executed = 0, unknown_accesses = 0;
  unsigned count = 0;
  bool has_assembly = false;
  IR_FOR_CODE (instruction, function) {
    count++;
    executed += estimate_frequency(&estimator->blocks, instruction);
    has_assembly |= user_asm_text(instruction) != NULL;
    if (accessed_address(instruction) && !g_hash_table_contains(estimator->understood, instruction))
      unknown_accesses += words_moved(estimator, instruction);
  }
  const char *name = estimator->function_name;
  note_write(estimator->out, &(struct note){NOTE_FUNCTION, name, .count = executed / count});
  FOR_EACH (const struct address_use, use, estimator->uses) {
    note_write(estimator->out, &(struct note){NOTE_USE, name, use->name, .count = use->accesses,
                                              .may_write = use->may_write,
                                              .escapes = use->escapes || has_assembly});
  }
  if (unknown_accesses > 0)
    note_write(estimator->out, &(struct note){NOTE_USE, name, "?", .count = unknown_accesses,
                                              .may_write = true, .escapes = true});
}

static void estimate_function(struct estimator *estimator, LLVMValueRef function) {
  estimator->function_name = symbol_name(function);
  estimator->uses = g_ptr_array_new_with_free_func(free_use);
  estimator->use_of = g_hash_table_new(NULL, NULL);
  estimator->understood = g_hash_table_new(NULL, NULL);
  estimator->blocks = estimate_blocks(function);
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMValueRef parameter = LLVMGetParam(function, i);
    if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind)
      follow(estimator, use_of(estimator, parameter, g_strdup_printf("%%%u", i)), parameter);
  }
  IR_FOR_CODE (instruction, function)
    add_instruction(estimator, function, instruction);
  note_totals(estimator, function);
  estimate_blocks_clear(&estimator->blocks);
  g_free(estimator->function_name);
  g_ptr_array_unref(estimator->uses);
  g_hash_table_unref(estimator->use_of);
  g_hash_table_unref(estimator->understood);
}

double estimate_work(LLVMValueRef function) {
  struct block_estimate blocks = estimate_blocks(function);
  double work = 0;
  IR_FOR_CODE (instruction, function)
    work += estimate_frequency(&blocks, instruction);
  estimate_blocks_clear(&blocks);
  return work;
}

void estimate_module(LLVMModuleRef module, GString *out) {
  g_autoptr(GHashTable) fixed_addresses = g_hash_table_new(NULL, NULL);
  struct estimator estimator = {.out = out, .module = module, .fixed_addresses = fixed_addresses};
  IR_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      estimate_function(&estimator, function);
  IR_FOR_GLOBALS (variable, module)
    if (LLVMGetInitializer(variable))
      note_fixed_addresses(&estimator, LLVMGetInitializer(variable));
  note_pointers(module, out);
}
