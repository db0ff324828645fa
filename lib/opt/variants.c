/* Giving each function the variant that --fit has chosen for it (variants.h).
 *
 * Inlined code takes on the goal of its new home. So a function is not inlined into a slower one,
 * and one that is too small to be chosen for follows its callers. */
#include "passes.h"

struct chooser {
  const struct variant_choice *choice;
  GHashTable *variants; /* by function; VARIANT_SMALL if it is missing */
};

static bool has_own_goal(LLVMValueRef function) {
  return !is_optimized(function) || ir_has_tag(function, IR_HINT_OWN_GOAL);
}

GPtrArray *opt_list_functions(LLVMModuleRef module, struct arena *arena) {
  GPtrArray *functions = arena_ptr_array(arena);
  IR_FOR_FUNCTIONS (function, module) {
    struct source_function entry = {arena_own(arena, legal_name(function), g_free),
                                    has_own_goal(function)};
    if (!LLVMIsDeclaration(function))
      g_ptr_array_add(functions, arena_copy(arena, &entry, sizeof entry));
  }
  return functions;
}

/* Leaves `variant` alone if it is not. */
static bool is_listed(const struct chooser *chooser, LLVMValueRef function, enum variant *variant) {
  g_autofree char *symbol = legal_name(function);
  return variant_choice_find(chooser->choice, symbol, variant);
}

static enum variant variant_of(const struct chooser *chooser, LLVMValueRef function) {
  if (has_own_goal(function))
    return is_for_time(function) ? VARIANT_FAST : VARIANT_SMALL;
  enum variant inherited = GPOINTER_TO_UINT(g_hash_table_lookup(chooser->variants, function));
  enum variant variant = MAX(inherited, chooser->choice->least);
  is_listed(chooser, function, &variant);
  return variant;
}

static void pass_on(const struct chooser *chooser, LLVMValueRef call, enum variant variant) {
  LLVMValueRef callee = callee_of(call);
  enum variant listed;
  if (!is_listed(chooser, callee, &listed))
    g_hash_table_insert(chooser->variants, callee,
                        GUINT_TO_POINTER(MAX(variant, variant_of(chooser, callee))));
  else if (!ir_has_flag(callee, "alwaysinline") &&
           (listed > variant || (chooser->choice->keeps_apart && sole_user(callee))))
    ir_add_flag(call, "noinline");
}

static void set_goal(LLVMValueRef function, enum variant variant) {
  ir_remove_flag(function, "optsize");
  ir_remove_flag(function, "minsize");
  if (variant == VARIANT_SMALL) {
    ir_add_flag(function, "optsize");
    ir_add_flag(function, "minsize");
  } else if (variant == VARIANT_LEAN) {
    ir_add_tag(function, IR_ATTR_LEAN, "");
    ir_add_tag(function, IR_HINT_OWN_GOAL, "");
  }
}

static void set_variant(const struct chooser *chooser, LLVMValueRef function) {
  enum variant variant = variant_of(chooser, function);
  IR_FOR_CODE (call, function)
    if (callee_of(call) && !LLVMIsDeclaration(callee_of(call)))
      pass_on(chooser, call, variant);
  if (!has_own_goal(function))
    set_goal(function, variant);
}

void opt_set_variants(LLVMModuleRef module, const struct variant_choice *choice) {
  struct arena *arena = arena_new();
  struct chooser chooser = {choice, arena_table(arena, NULL, NULL)};
  const GPtrArray *components = find_call_components(arena, module);
  FOR_EACH_REVERSE (const struct component, component, components)
    FOR_EACH (struct LLVMOpaqueValue, function, component->members)
      set_variant(&chooser, function);
  arena_free(arena);
}

void opt_keep_out_of_line(LLVMModuleRef module, const char *symbol) {
  LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
  if (function && !ir_has_flag(function, "alwaysinline"))
    ir_add_flag(function, "noinline");
}
