/* Copies of a function for its constant arguments.
 *
 * A loop over a known table with a known count gets constant addresses, and perhaps MAC. Inlining
 * would give that too, but leaves placement nothing to move. LLVM makes the copies, for the static
 * functions that are not marked `noduplicate`. */
#include "heat.h"
#include "passes.h"

enum { MAX_SIZE = 120 /* instructions */, MIN_HEAT = 1 };

static bool has_straight_loop_without_calls(LLVMValueRef function) {
  struct arena *arena = arena_new();
  const GPtrArray *loops = find_loops(arena, function)->all;
  bool found = false;
  FOR_EACH (const struct loop, loop, loops) {
    found |= loop->blocks->len <= 2 && !loop_has_slow_part(loop);
  }
  arena_free(arena);
  return found;
}

/* Whoever forbids inlining expects to find the function under its own name. */
static bool is_worth_copying(const struct heat *heat, LLVMValueRef function) {
  return may_grow(function) && is_local(function) && !ir_has_flag(function, "noinline") &&
         heat_of_function(heat, function) >= MIN_HEAT && !has_section(function) &&
         function_size(function) <= MAX_SIZE && has_straight_loop_without_calls(function);
}

void specialize_functions(LLVMModuleRef module, unsigned level) {
  struct arena *arena = arena_new();
  const struct heat *heat = find_heat(arena, module, level == LEVEL_WHOLE_PROGRAM);
  bool any = false;
  IR_FOR_FUNCTIONS (function, module) {
    if (is_worth_copying(heat, function))
      any = true;
    else if (!LLVMIsDeclaration(function))
      ir_add_flag(function, "noduplicate");
  }
  arena_free(arena);
  if (any)
    run_passes(module, "ipsccp<func-spec>");
  IR_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      ir_remove_flag(function, "noduplicate");
}
