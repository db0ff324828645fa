/* The notes that tell placement what each function does in one call (see docs/placement.md).
 *
 * Counts are guesses. The flags are promises, on which overlays rely: from each address that a
 * function starts with (a global, a parameter, a local), every use is followed, and one that is
 * not understood counts as an escape. The linker joins the functions' notes across calls. */
#include "c2xx/estimate.h"

#include "c2xx/ir.h"
#include "estimate_blocks.h"

#include <llvm-c/Target.h>

enum { USUAL_COPY_WORDS = 16 };

/* What one function does with one address and those derived from it. */
struct address_use {
  char *name;
  GHashTable *derived; /* the set of values */
  double accesses;
  bool may_write, escapes;
};

struct estimator {
  GString *out;
  LLVMTargetDataRef layout;
  char *function_name;
  struct block_estimate blocks;
  GPtrArray *uses;        /* of struct address_use, in order of first mention */
  GHashTable *use_of;     /* by global, parameter, or the function for all its locals */
  GHashTable *understood; /* loads and stores of a known address */
  GHashTable *fixed_addresses;
};

/* A name that the assembler could not take is of no use to the linker either. */
static char *symbol_name(LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  return g_strcanon(length ? g_strndup(name, length) : g_strdup("$"),
                    G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$", '$');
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

static unsigned type_words(const struct estimator *estimator, LLVMValueRef value) {
  return (LLVMStoreSizeOfType(estimator->layout, LLVMTypeOf(value)) + 1) / IR_BYTES_PER_WORD;
}

/* The words that a load, a store or a block operation moves in one call of the function. */
static double words_moved(const struct estimator *estimator, LLVMValueRef instruction) {
  double frequency = estimate_frequency(&estimator->blocks, instruction);
  if (LLVMIsALoadInst(instruction))
    return frequency * type_words(estimator, instruction);
  if (LLVMIsAStoreInst(instruction))
    return frequency * type_words(estimator, LLVMGetOperand(instruction, 0));
  LLVMValueRef bytes = LLVMGetOperand(instruction, 2);
  return frequency * (LLVMIsAConstantInt(bytes)
                          ? (double)LLVMConstIntGetZExtValue(bytes) / IR_BYTES_PER_WORD
                          : USUAL_COPY_WORDS);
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
    g_autofree char *callee_name = symbol_name(callee);
    g_string_append_printf(estimator->out, "\t.note\tspm.pass %s %s %s %u %.4g\n",
                           estimator->function_name, use->name, callee_name, index,
                           estimate_frequency(&estimator->blocks, call));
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
    for (LLVMUseRef link = LLVMGetFirstUse(value); link; link = LLVMGetNextUse(link)) {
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
  if (!LLVMIsAConstantExpr(constant) || LLVMGetConstOpcode(constant) != LLVMIntToPtr ||
      !LLVMIsAConstantInt(LLVMGetOperand(constant, 0)) ||
      !g_hash_table_add(estimator->fixed_addresses, constant))
    return;
  unsigned long long address = LLVMConstIntGetZExtValue(LLVMGetOperand(constant, 0));
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(constant)) != IR_SPACE_STORED)
    address /= IR_BYTES_PER_WORD;
  g_string_append_printf(estimator->out, "\t.note\tspm.address %llu\n", address & UINT16_MAX);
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
  LLVMValueRef base = LLVMGetOperand(instruction, index);
  note_fixed_addresses(estimator, base);
  while (LLVMIsAConstantExpr(base) && (LLVMGetConstOpcode(base) == LLVMGetElementPtr ||
                                       LLVMGetConstOpcode(base) == LLVMAddrSpaceCast))
    base = LLVMGetOperand(base, 0);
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
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAInlineAsm(callee) || LLVMIsAIntrinsicInst(call))
    return;
  g_autofree char *name = LLVMIsAFunction(callee) ? symbol_name(callee) : g_strdup("?");
  g_string_append_printf(estimator->out, "\t.note\tspm.call %s %s %.4g\n", estimator->function_name,
                         name, estimate_frequency(&estimator->blocks, call));
}

static void add_instruction(struct estimator *estimator, LLVMValueRef function,
                            LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction))
    follow(estimator, use_of(estimator, function, g_strdup("%local")), instruction);
  if (LLVMIsACallInst(instruction))
    note_call(estimator, instruction);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (LLVMIsAConstant(LLVMGetOperand(instruction, i)))
      add_constant(estimator, instruction, i);
}

static bool has_user_assembly(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
    return false;
  size_t length;
  return !g_str_has_prefix(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length),
                           "c2xx.");
}

static GPtrArray *list_instructions(LLVMValueRef function) {
  GPtrArray *list = g_ptr_array_new();
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
         next = LLVMGetNextInstruction(next))
      g_ptr_array_add(list, next);
  return list;
}

static void note_totals(struct estimator *estimator, const GPtrArray *instructions) {
  double executed = 0, unknown_accesses = 0;
  bool has_assembly = false;
  for (unsigned i = 0; i < instructions->len; i++) {
    LLVMValueRef instruction = instructions->pdata[i];
    executed += estimate_frequency(&estimator->blocks, instruction);
    has_assembly |= has_user_assembly(instruction);
    if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
        !g_hash_table_contains(estimator->understood, instruction))
      unknown_accesses += words_moved(estimator, instruction);
  }
  g_string_append_printf(estimator->out, "\t.note\tspm.function %s %.4g\n",
                         estimator->function_name, executed / instructions->len);
  for (unsigned i = 0; i < estimator->uses->len; i++) {
    const struct address_use *use = estimator->uses->pdata[i];
    g_string_append_printf(estimator->out, "\t.note\tspm.use %s %s %.4g r%s%s\n",
                           estimator->function_name, use->name, use->accesses,
                           use->may_write ? "w" : "", use->escapes || has_assembly ? "e" : "");
  }
  if (unknown_accesses > 0)
    g_string_append_printf(estimator->out, "\t.note\tspm.use %s ? %.4g rwe\n",
                           estimator->function_name, unknown_accesses);
}

static void estimate_function(struct estimator *estimator, LLVMValueRef function) {
  estimator->function_name = symbol_name(function);
  estimator->uses = g_ptr_array_new_with_free_func(free_use);
  estimator->use_of = g_hash_table_new(NULL, NULL);
  estimator->understood = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) instructions = list_instructions(function);
  estimator->blocks = estimate_blocks(function);
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMValueRef parameter = LLVMGetParam(function, i);
    if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind)
      follow(estimator, use_of(estimator, parameter, g_strdup_printf("%%%u", i)), parameter);
  }
  for (unsigned i = 0; i < instructions->len; i++)
    add_instruction(estimator, function, instructions->pdata[i]);
  note_totals(estimator, instructions);
  estimate_blocks_clear(&estimator->blocks);
  g_free(estimator->function_name);
  g_ptr_array_unref(estimator->uses);
  g_hash_table_unref(estimator->use_of);
  g_hash_table_unref(estimator->understood);
}

double estimate_work(LLVMValueRef function) {
  struct block_estimate blocks = estimate_blocks(function);
  g_autoptr(GPtrArray) instructions = list_instructions(function);
  double work = 0;
  for (unsigned i = 0; i < instructions->len; i++)
    work += estimate_frequency(&blocks, instructions->pdata[i]);
  estimate_blocks_clear(&blocks);
  return work;
}

void estimate_module(LLVMModuleRef module, GString *out) {
  g_autoptr(GHashTable) fixed_addresses = g_hash_table_new(NULL, NULL);
  struct estimator estimator = {
      .out = out, .layout = LLVMGetModuleDataLayout(module), .fixed_addresses = fixed_addresses};
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (!LLVMIsDeclaration(next))
      estimate_function(&estimator, next);
  for (LLVMValueRef next = LLVMGetFirstGlobal(module); next; next = LLVMGetNextGlobal(next))
    if (LLVMGetInitializer(next))
      note_fixed_addresses(&estimator, LLVMGetInitializer(next));
}
