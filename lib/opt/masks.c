/* Finds memory that only ever holds 8-bit numbers, so that the masks on its loads can go.
 *
 *   static const uint8_t table[256] = {...};
 *   %word = load i16, ptr %element          %word = load i16, ptr %element, !range [0, 256)
 *   %octet = and i16 %word, 255       =>    (no mask)
 *
 * A load of an octet is cut to 8 bits, because any word could have been stored there (see
 * lib/irgen/octets.c). LLVM drops such a cut where it knows the value, but it knows nothing of what
 * memory holds. Here pointers that may meet form one group, as in Steensgaard's analysis: through
 * offsets, choices, copies of words, and the arguments of local functions. A group is clean if all
 * its objects are known, nothing else can reach them, and all that is stored in them fits.
 *
 * Needs: SSA form, with the cuts still as irgen wrote them. */
#include "masks.h"

enum { OCTET_BITS = 8, MAX_VALUE_DEPTH = 4 };

struct group {
  bool is_signed, is_clean;
  GHashTable *seen;
  GPtrArray *pointers, *loads;
};

static bool has_constant_operand(LLVMValueRef value, LLVMOpcode opcode, uint64_t constant) {
  return opcode_of(value) == opcode && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
         LLVMTypeOf(value) == LLVMInt16TypeInContext(ir_context(value)) &&
         LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)) == constant;
}

LLVMValueRef cut_operand(LLVMValueRef value, bool is_signed) {
  if (!is_signed)
    return has_constant_operand(value, LLVMAnd, UINT8_MAX) ? LLVMGetOperand(value, 0) : NULL;
  bool extends = has_constant_operand(value, LLVMAShr, OCTET_BITS) &&
                 has_constant_operand(LLVMGetOperand(value, 0), LLVMShl, OCTET_BITS);
  return extends ? LLVMGetOperand(LLVMGetOperand(value, 0), 0) : NULL;
}

void drop_cuts(LLVMValueRef value, bool is_signed) {
  g_autoptr(GPtrArray) users = users_of(value);
  for (unsigned i = 0; i < users->len; i++) {
    LLVMValueRef cut = is_signed ? sole_user(users->pdata[i]) : users->pdata[i];
    if (cut && LLVMGetFirstUse(cut) && cut_operand(cut, is_signed) == value) {
      drop_cuts(cut, is_signed);
      LLVMReplaceAllUsesWith(cut, value);
    }
  }
}

static void join(struct group *group, LLVMValueRef pointer) {
  if (LLVMIsNull(pointer))
    group->is_clean = false; /* address 0 is memory */
  else if (g_hash_table_add(group->seen, pointer))
    g_ptr_array_add(group->pointers, pointer);
}

static bool is_word(LLVMValueRef value) {
  return LLVMTypeOf(value) == LLVMInt16TypeInContext(ir_context(value));
}

static bool is_plain_load(LLVMValueRef value) {
  return LLVMIsALoadInst(value) && !LLVMGetVolatile(value) && is_word(value);
}

static bool constant_fits(const struct group *group, LLVMValueRef constant) {
  if (LLVMIsNull(constant))
    return true;
  if (LLVMIsAConstantInt(constant)) {
    int64_t number = LLVMConstIntGetSExtValue(constant) - (group->is_signed ? INT8_MIN : 0);
    return is_word(constant) && number >= 0 && number <= UINT8_MAX;
  }
  LLVMValueRef part = LLVMGetAggregateElement(constant, 0);
  if (!part || LLVMIsUndef(constant))
    return false;
  for (unsigned i = 1; part && constant_fits(group, part); i++)
    part = LLVMGetAggregateElement(constant, i);
  return !part;
}

static bool value_fits(struct group *group, LLVMValueRef value, unsigned depth) {
  if (LLVMIsAConstant(value))
    return constant_fits(group, value);
  if (is_plain_load(value)) {
    join(group, accessed_address(value));
    return true;
  }
  if (!LLVMIsAPHINode(value) || depth == MAX_VALUE_DEPTH)
    return cut_operand(value, group->is_signed);
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
    if (!value_fits(group, LLVMGetIncomingValue(value, i), depth + 1))
      return false;
  return true;
}

/* Every call of such a function is in sight, and passes what the function takes. */
static bool is_closed(LLVMValueRef function) {
  if (!function || !is_local(function) || LLVMIsDeclaration(function))
    return false;
  IR_FOR_USES (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (callee_of(call) != function ||
        use != LLVMGetOperandUse(call, LLVMGetNumArgOperands(call)) ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
      return false;
  }
  return true;
}

static bool is_derived(LLVMValueRef pointer) {
  LLVMOpcode opcode = opcode_of(pointer);
  return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMPHI ||
         opcode == LLVMSelect;
}

static bool follow_source(struct group *group, LLVMValueRef pointer) {
  if (is_derived(pointer)) {
    for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
      if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(pointer, i))) == LLVMPointerTypeKind)
        join(group, LLVMGetOperand(pointer, i));
    return true;
  }
  if (LLVMIsAGlobalVariable(pointer)) {
    bool is_fixed = LLVMIsGlobalConstant(pointer) && LLVMGetLinkage(pointer) == LLVMExternalLinkage;
    return (is_local(pointer) || is_fixed) && !LLVMIsDeclaration(pointer) &&
           !has_section(pointer) && constant_fits(group, LLVMGetInitializer(pointer));
  }
  if (!LLVMIsAArgument(pointer) || !is_closed(LLVMGetParamParent(pointer)))
    return LLVMIsAAllocaInst(pointer);
  IR_FOR_USES (use, LLVMGetParamParent(pointer))
    join(group, LLVMGetOperand(LLVMGetUser(use), parameter_index(pointer)));
  return true;
}

static bool calls_library(LLVMValueRef call, const char *name) {
  LLVMValueRef callee = callee_of(call);
  return callee && LLVMIsDeclaration(callee) && !strcmp(ir_name(callee), name) &&
         LLVMGetNumArgOperands(call) == 3 && !LLVMGetFirstUse(call);
}

static bool follow_call(struct group *group, LLVMValueRef call, LLVMValueRef pointer) {
  if (LLVMIsAMemSetInst(call))
    return LLVMIsNull(LLVMGetOperand(call, 1));
  if (calls_library(call, "_memset"))
    return value_fits(group, LLVMGetOperand(call, 1), 0);
  if (LLVMIsAMemIntrinsic(call) || calls_library(call, "_memcpy") ||
      calls_library(call, "_memmove")) {
    if (LLVMGetOperand(call, 0) == pointer)
      join(group, LLVMGetOperand(call, 1));
    return true;
  }
  LLVMValueRef callee = callee_of(call);
  if (!is_closed(callee) || LLVMCountParams(callee) != LLVMGetNumArgOperands(call))
    return calls_name(call, "llvm.lifetime");
  for (unsigned i = 0; i < LLVMCountParams(callee); i++)
    if (LLVMGetOperand(call, i) == pointer)
      join(group, LLVMGetParam(callee, i));
  return true;
}

static bool follow_use(struct group *group, LLVMValueRef user, LLVMValueRef pointer) {
  if (is_derived(user))
    join(group, user);
  else if (is_plain_load(user))
    g_ptr_array_add(group->loads, user);
  else if (LLVMIsAStoreInst(user))
    return is_word(LLVMGetOperand(user, 0)) && value_fits(group, LLVMGetOperand(user, 0), 0);
  else if (LLVMIsACallInst(user))
    return follow_call(group, user, pointer);
  else
    return LLVMIsAICmpInst(user);
  return true;
}

static bool is_read_only(LLVMValueRef pointer) {
  LLVMValueRef variable = LLVMIsAGlobalVariable(base_of(pointer));
  return variable && LLVMIsGlobalConstant(variable);
}

/* Who else reads a constant does not matter, and must not join the group. */
static void gather(struct group *group) {
  for (unsigned i = 0; i < group->pointers->len; i++) {
    LLVMValueRef pointer = group->pointers->pdata[i];
    if (!follow_source(group, pointer))
      group->is_clean = false;
    bool is_constant = is_read_only(pointer);
    IR_FOR_USES (use, pointer) {
      LLVMValueRef user = LLVMGetUser(use);
      bool matters = !is_constant || is_plain_load(user) || opcode_of(user) == LLVMGetElementPtr;
      if (matters && !follow_use(group, user, pointer))
        group->is_clean = false;
    }
  }
}

static void set_range(LLVMValueRef load, bool is_signed) {
  LLVMContextRef context = ir_context(load);
  int first = is_signed ? INT8_MIN : 0;
  LLVMMetadataRef ends[] = {
      LLVMValueAsMetadata(LLVMConstInt(LLVMTypeOf(load), first, true)),
      LLVMValueAsMetadata(LLVMConstInt(LLVMTypeOf(load), first + UINT8_MAX + 1, true))};
  LLVMSetMetadata(load, LLVMGetMDKindIDInContext(context, "range", strlen("range")),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, ends, 2)));
}

/* The search for one sign. */
struct survey {
  bool is_signed;
  GHashTable *judged; /* the loads of all groups so far */
  GPtrArray *clean;   /* those of the clean ones */
};

static void judge_load(struct survey *survey, LLVMValueRef load) {
  if (!is_plain_load(load) || g_hash_table_contains(survey->judged, load))
    return;
  struct arena *arena = arena_new();
  struct group group = {survey->is_signed, true, arena_table(arena, NULL, NULL),
                        arena_ptr_array(arena), arena_ptr_array(arena)};
  join(&group, accessed_address(load));
  gather(&group);
  for (unsigned i = 0; i < group.loads->len; i++)
    if (g_hash_table_add(survey->judged, group.loads->pdata[i]) && group.is_clean)
      g_ptr_array_add(survey->clean, group.loads->pdata[i]);
  arena_free(arena);
}

static void judge_cut(struct survey *survey, LLVMValueRef instruction) {
  LLVMValueRef value = cut_operand(instruction, survey->is_signed);
  if (!value)
    return;
  judge_load(survey, value);
  for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
    judge_load(survey, LLVMGetIncomingValue(value, i));
}

static GPtrArray *find_clean_loads(struct arena *arena, LLVMModuleRef module, bool is_signed) {
  struct survey survey = {is_signed, arena_table(arena, NULL, NULL), arena_ptr_array(arena)};
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_CODE (instruction, function)
      judge_cut(&survey, instruction);
  return survey.clean;
}

/* Both analyses learn from the cuts, so those on the loads go last. */
void drop_idle_masks(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  const GPtrArray *loads[] = {find_clean_loads(arena, module, false),
                              find_clean_loads(arena, module, true)};
  IR_FOR_FUNCTIONS (function, module)
    if (is_optimized(function))
      unmask_counters(function);
  for (unsigned is_signed = 0; is_signed < G_N_ELEMENTS(loads); is_signed++)
    for (unsigned i = 0; i < loads[is_signed]->len; i++) {
      set_range(loads[is_signed]->pdata[i], is_signed);
      drop_cuts(loads[is_signed]->pdata[i], is_signed);
    }
  arena_free(arena);
}
