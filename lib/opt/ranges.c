/* The ranges of integers, across calls and through static variables.
 *
 * LLVM follows ranges within a function. This finds those that come from outside it: of a parameter
 * whose calls are all in sight, and of a table or variable whose accesses all are. It writes them
 * on the parameters and loads, where LLVM and the back end read them:
 *
 *   static const int gain[] = {3, 10, 40};         x / gain[i] needs no test of the divisor's sign
 *   static int state; ... state = next & 3;        switch (state) needs no test of its range
 */
#include "passes.h"

enum {
  MAX_DEPTH = 6,
  MAX_MERGED = 8,
  MAX_BITS = 2 * IR_BITS_PER_WORD,
  ROUNDS = 2,
  MAX_GUESSES = 3
};

static const struct range NOTHING = {INT32_MAX, INT32_MIN};

static struct range whole(unsigned bits) {
  return (struct range){-(INT64_C(1) << (bits - 1)), (INT64_C(1) << (bits - 1)) - 1};
}

static struct range hull(struct range a, struct range b) {
  return (struct range){MIN(a.min, b.min), MAX(a.max, b.max)};
}

/* 0 for anything but a word or a long. */
static unsigned bits_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return bits <= MAX_BITS ? bits : 0;
}

static bool is_within(struct range inner, struct range outer) {
  return inner.min >= outer.min && inner.max <= outer.max;
}

static struct range search(LLVMValueRef value, unsigned depth);

static struct range merged_range(LLVMValueRef merge, int first, unsigned depth) {
  if (LLVMGetNumOperands(merge) > MAX_MERGED)
    return whole(MAX_BITS);
  struct range range = NOTHING;
  for (int i = first; i < LLVMGetNumOperands(merge); i++)
    if (LLVMGetOperand(merge, i) != merge)
      range = hull(range, search(LLVMGetOperand(merge, i), depth / 2));
  return range;
}

static struct range arithmetic_range(LLVMOpcode opcode, struct range a, struct range b) {
  bool is_shift = b.min == b.max && b.min >= 0 && b.min < MAX_BITS;
  switch (opcode) {
  case LLVMAdd:
    return (struct range){a.min + b.min, a.max + b.max};
  case LLVMSub:
    return (struct range){a.min - b.max, a.max - b.min};
  case LLVMAnd:
    return b.min >= 0 ? (struct range){0, b.max} : whole(MAX_BITS + 1);
  case LLVMURem:
    return b.min > 0 ? (struct range){0, b.max - 1} : whole(MAX_BITS + 1);
  case LLVMSRem:
    return b.min > 0 ? (struct range){a.min < 0 ? 1 - b.max : 0, b.max - 1} : whole(MAX_BITS + 1);
  case LLVMAShr:
    return is_shift ? (struct range){a.min >> b.min, a.max >> b.min} : a;
  case LLVMMul:
    return a.min >= 0 && b.min >= 0 ? (struct range){a.min * b.min, a.max * b.max}
                                    : whole(MAX_BITS + 1);
  default:
    return whole(MAX_BITS + 1);
  }
}

static struct range as_unsigned(struct range range, unsigned bits) {
  return range.min >= 0 ? range : (struct range){0, (INT64_C(1) << bits) - 1};
}

static struct range computed_range(LLVMValueRef value, unsigned depth) {
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMPHI || opcode == LLVMSelect)
    return merged_range(value, opcode == LLVMSelect, depth);
  LLVMValueRef first =
      LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ? LLVMGetOperand(value, 0) : NULL;
  if (!first || !bits_of(first))
    return whole(MAX_BITS + 1);
  struct range a = search(first, depth);
  if (opcode == LLVMSExt || opcode == LLVMTrunc)
    return a;
  if (opcode == LLVMZExt)
    return LLVMGetNNeg(value) ? (struct range){MAX(a.min, 0), MAX(a.max, 0)}
                              : as_unsigned(a, bits_of(first));
  if (!LLVMIsABinaryOperator(value))
    return whole(MAX_BITS + 1);
  struct range b = search(LLVMGetOperand(value, 1), depth);
  if (opcode == LLVMLShr && b.min == b.max && b.min >= 0)
    return arithmetic_range(LLVMAShr, as_unsigned(a, bits_of(first)), b);
  return opcode == LLVMAShr && b.min != b.max ? hull(a, (struct range){-1, 0})
                                              : arithmetic_range(opcode, a, b);
}

/* A result that its type cannot hold has wrapped. */
static struct range search(LLVMValueRef value, unsigned depth) {
  struct range all = whole(bits_of(value)), range = all;
  if (LLVMIsAConstantInt(value))
    range = (struct range){LLVMConstIntGetSExtValue(value), LLVMConstIntGetSExtValue(value)};
  else if (!ir_get_range(value, &range.min, &range.max) && LLVMIsAInstruction(value) && depth)
    range = computed_range(value, depth - 1);
  return range.min <= range.max && is_within(range, all) ? range : all;
}

struct range range_of(LLVMValueRef value) {
  return search(value, MAX_DEPTH);
}

static void state_range(LLVMValueRef value, struct range range) {
  if (range.min <= range.max && !is_within(whole(bits_of(value)), range))
    ir_set_range(value, range.min, range.max);
  else if (LLVMIsALoadInst(value))
    ir_clear_range(value);
}

/* Variables */

/* Whether the constant is made of integers of `type` alone. Adds them to `range`. */
static bool add_contents(LLVMValueRef contents, LLVMTypeRef type, struct range *range) {
  if (LLVMIsNull(contents) || (LLVMIsAConstantInt(contents) && LLVMTypeOf(contents) == type)) {
    *range = hull(*range, LLVMIsNull(contents) ? (struct range){0, 0} : range_of(contents));
    return true;
  }
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(contents));
  bool is_plain = kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind;
  LLVMValueRef element;
  for (unsigned i = 0; is_plain && (element = LLVMGetAggregateElement(contents, i)); i++)
    is_plain = add_contents(element, type, range);
  return is_plain;
}

/* Lists the loads and stores. Returns whether nothing else can change the variable. */
static bool list_accesses(LLVMValueRef address, GPtrArray *accesses) {
  bool is_in_sight = true;
  IR_FOR_USES (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (opcode_of(user) == LLVMGetElementPtr)
      is_in_sight &= list_accesses(user, accesses);
    else if (accessed_address(user) == address && !LLVMGetVolatile(user))
      g_ptr_array_add(accesses, user);
    else
      is_in_sight = false;
  }
  return is_in_sight;
}

static LLVMValueRef accessed_value(LLVMValueRef access) {
  return LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access;
}

static void assume_range(const GPtrArray *accesses, struct range range) {
  FOR_EACH (struct LLVMOpaqueValue, access, accesses)
    if (LLVMIsALoadInst(access) && is_optimized(function_of(access)))
      state_range(access, range);
}

static struct range stored_range(const GPtrArray *accesses) {
  struct range range = NOTHING;
  FOR_EACH (struct LLVMOpaqueValue, access, accesses)
    if (LLVMIsAStoreInst(access))
      range = hull(range, range_of(accessed_value(access)));
  return range;
}

/* By induction, for `head = (head + 1) % SIZE`: a range holds if each store keeps to it, provided
 * that each load did. A long could be read from between two, so only words are followed. */
static void bound_variable(LLVMValueRef variable) {
  LLVMTypeRef word = LLVMInt16TypeInContext(ir_context(variable));
  g_autoptr(GPtrArray) accesses = g_ptr_array_new();
  bool is_in_sight = list_accesses(variable, accesses) && is_local(variable);
  bool is_fixed = LLVMIsGlobalConstant(variable) &&
                  (is_local(variable) || LLVMGetLinkage(variable) == LLVMExternalLinkage);
  struct range range = NOTHING;
  if (LLVMIsDeclaration(variable) || LLVMIsExternallyInitialized(variable) ||
      has_section(variable) || !accesses->len || !(is_in_sight || is_fixed) ||
      !add_contents(LLVMGetInitializer(variable), word, &range))
    return;
  FOR_EACH (struct LLVMOpaqueValue, access, accesses)
    if (LLVMTypeOf(accessed_value(access)) != word)
      return;
  for (unsigned guess = 0; guess < MAX_GUESSES; guess++) {
    assume_range(accesses, range);
    struct range stored = stored_range(accesses);
    if (is_within(stored, range))
      return;
    range = hull(range, stored);
  }
  assume_range(accesses, whole(IR_BITS_PER_WORD));
}

/* Parameters */

static void bound_parameters(LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMValueRef parameter = LLVMGetParam(function, i);
    struct range range = NOTHING;
    if (bits_of(parameter) < IR_BITS_PER_WORD)
      continue;
    IR_FOR_USES (use, function)
      if (LLVMIsACallInst(LLVMGetUser(use)))
        range = hull(range, range_of(LLVMGetOperand(LLVMGetUser(use), i)));
    state_range(parameter, range);
  }
}

void propagate_ranges(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  GHashTable *kept = find_kept_symbols(arena, module);
  const GPtrArray *components = find_call_components(arena, module);
  for (unsigned round = 0; round < ROUNDS; round++) {
    IR_FOR_GLOBALS (variable, module)
      bound_variable(variable);
    FOR_EACH_REVERSE (const struct component, component, components)
      FOR_EACH (struct LLVMOpaqueValue, function, component->members)
        if (has_only_known_calls(function, kept))
          bound_parameters(function);
  }
  arena_free(arena);
}
