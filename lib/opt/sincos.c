/* The sine and the cosine of one angle share most of their work.
 *
 *   s = sinf(x);                 s = __c2xx_sincosf(x, &cosine);
 *   c = cosf(x);                 c = cosine;
 *
 * Another file may define either function; the runtime's routine then calls both. */
#include "passes.h"

struct pair {
  const char *sine, *cosine, *both;
};

static const struct pair pairs[] = {{"_sin", "_cos", "___c2xx_sincos"},
                                    {"_sinf", "_cosf", "___c2xx_sincosf"}};

static bool is_call_of(LLVMValueRef instruction, const char *name) {
  LLVMValueRef callee = callee_of(instruction);
  return callee && LLVMIsDeclaration(callee) && strcmp(ir_name(callee), name) == 0 &&
         LLVMGetNumArgOperands(instruction) == 1 &&
         LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMFloatTypeKind &&
         LLVMTypeOf(LLVMGetOperand(instruction, 0)) == LLVMTypeOf(instruction);
}

static bool is_plain_load(LLVMValueRef value) {
  return LLVMIsALoadInst(value) && !LLVMGetVolatile(value);
}

static bool is_variable(LLVMValueRef address) {
  return LLVMIsAAllocaInst(address) || (LLVMIsAGlobalVariable(address) && !has_section(address));
}

static bool may_change(LLVMValueRef instruction, LLVMValueRef address) {
  if (!LLVMIsAStoreInst(instruction))
    return LLVMIsACallInst(instruction);
  LLVMValueRef stored = base_of(accessed_address(instruction)), loaded = base_of(address);
  return stored == loaded || !is_variable(stored) || !is_variable(loaded);
}

/* LLVM reads a variable again after the first call, which sets errno for all that it knows. */
static bool is_same_angle(LLVMValueRef first_call, LLVMValueRef again) {
  LLVMValueRef angle = LLVMGetOperand(first_call, 0);
  if (angle == again)
    return true;
  if (!is_plain_load(angle) || !is_plain_load(again) ||
      accessed_address(angle) != accessed_address(again))
    return false;
  LLVMValueRef between = angle;
  while (between && between != again &&
         (between == first_call || !may_change(between, accessed_address(angle))))
    between = LLVMGetNextInstruction(between);
  return between == again;
}

/* A call of `name` for the same angle, later in the block and with no other call between. */
static LLVMValueRef find_partner(LLVMValueRef call, const char *name) {
  LLVMValueRef next = LLVMGetNextInstruction(call);
  while (next && !LLVMIsACallInst(next))
    next = LLVMGetNextInstruction(next);
  return next && is_call_of(next, name) && is_same_angle(call, LLVMGetOperand(next, 0)) ? next
                                                                                        : NULL;
}

/* Returns the last of the new instructions. */
static LLVMValueRef join(LLVMValueRef first, LLVMValueRef sine, LLVMValueRef cosine,
                         const char *name) {
  LLVMValueRef function = function_of(first);
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMTypeRef real = LLVMTypeOf(first);
  g_autoptr(ScopedBuilder) at_entry = builder_before(ir_first_instruction(function));
  LLVMValueRef arguments[] = {LLVMGetOperand(first, 0), LLVMBuildAlloca(at_entry, real, "cosine")};
  LLVMTypeRef type =
      LLVMFunctionType(real, (LLVMTypeRef[]){real, LLVMTypeOf(arguments[1])}, 2, false);
  LLVMValueRef both = LLVMGetNamedFunction(module, name);
  both = both ? both : LLVMAddFunction(module, name, type);
  g_autoptr(ScopedBuilder) builder = builder_before(first);
  LLVMValueRef call = LLVMBuildCall2(builder, type, both, arguments, 2, "");
  LLVMValueRef loaded = LLVMBuildLoad2(builder, real, arguments[1], "");
  replace_instruction(sine, call);
  replace_instruction(cosine, loaded);
  return loaded;
}

static LLVMValueRef share(LLVMValueRef call, const struct pair *pair) {
  bool is_sine = is_call_of(call, pair->sine);
  if (!is_sine && !is_call_of(call, pair->cosine))
    return call;
  LLVMValueRef partner = find_partner(call, is_sine ? pair->cosine : pair->sine);
  if (!partner)
    return call;
  return join(call, is_sine ? call : partner, is_sine ? partner : call, pair->both);
}

void share_sines_and_cosines(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    if (is_for_time(function))
      IR_FOR_CODE (instruction, function)
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
          instruction = share(instruction, &pairs[i]);
}
