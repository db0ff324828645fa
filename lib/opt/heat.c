/* How much the speed of each instruction matters, for the passes that trade words for cycles.
 *
 * Heat is the guessed number of times that an instruction runs, for one call of a function that
 * other files can call. In the whole program it is scaled so that the heat of all that main runs
 * adds up to a fixed sum. A percent of the time is then worth the same words in any program, and
 * code that runs once beside a long loop is worth next to none. */
#include "heat.h"

#include "passes.h"

enum {
  UNSEEN_WORK = 40, /* of a call that has no body here, in instructions */
  RECURSION_CALLS = 8,
  /* A handler has a deadline of its own, and a callback is there to be called often. */
  HANDLER_CALLS = 4,
  CALLBACK_CALLS = 2,
  WHOLE_HEAT = 6000,
};

/* Below this, a function is compiled for space. */
static const double COLD_HEAT = 0.2;

struct function_heat {
  struct block_estimate blocks;
  struct loops *loops;
  unsigned size;
  double work; /* of one call, with its callees */
  double entry;
};

struct heat {
  GHashTable *functions;
};

static struct function_heat *find(const struct heat *heat, LLVMValueRef function) {
  return function ? g_hash_table_lookup(heat->functions, function) : NULL;
}

double heat_of(const struct heat *heat, LLVMValueRef instruction) {
  const struct function_heat *it = find(heat, function_of(instruction));
  return it->entry * estimate_frequency(&it->blocks, instruction);
}

/* Making a delay faster gains nothing, however long it runs. */
static GHashTable *find_delays(struct arena *arena, const struct function_heat *it,
                               LLVMValueRef function) {
  GHashTable *delays = arena_table(arena, NULL, NULL);
  IR_FOR_CODE (instruction, function)
    if (calls_name(instruction, IR_TIMER_MARK) && loop_around(it->loops, instruction))
      g_hash_table_add(delays, loop_around(it->loops, instruction));
  return delays;
}

static void measure(struct arena *arena, struct heat *heat, LLVMValueRef function) {
  struct function_heat *it = ARENA_NEW(arena, struct function_heat);
  *it = (struct function_heat){estimate_blocks(function), find_loops(arena, function),
                               .size = function_size(function)};
  arena_own(arena, &it->blocks, (GDestroyNotify)estimate_blocks_clear);
  GHashTable *delays = find_delays(arena, it, function);
  IR_FOR_CODE (instruction, function) {
    const struct function_heat *callee = find(heat, callee_of(instruction));
    double work = callee                      ? callee->work
                  : costs_a_call(instruction) ? UNSEEN_WORK
                                              : !is_free(instruction);
    if (!g_hash_table_contains(delays, loop_around(it->loops, instruction)))
      it->work += work * estimate_frequency(&it->blocks, instruction);
  }
  g_hash_table_insert(heat->functions, function, it);
}

/* However long a root runs, its whole heat stays within bounds. */
static double root_heat(const struct heat *heat, LLVMValueRef function, bool is_whole_program) {
  double calls = ir_has_tag(function, IR_ATTR_HANDLER) ? HANDLER_CALLS
                 : is_address_taken(function)          ? CALLBACK_CALLS
                                                       : !is_local(function);
  if (!calls)
    return 0;
  double share = WHOLE_HEAT / MAX(find(heat, function)->work, 1);
  bool is_start = g_str_equal(ir_name(function), "_main") || ir_has_tag(function, IR_ATTR_RESET);
  return is_whole_program && is_start ? share : calls * MIN(share, 1);
}

/* The members of a recursion share the heat of all calls into it. */
static void pass_on(struct heat *heat, const struct component *component, bool is_whole_program) {
  double entry = 0;
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    entry += find(heat, function)->entry + root_heat(heat, function, is_whole_program);
  entry *= component->is_cycle ? RECURSION_CALLS : 1;
  FOR_EACH (struct LLVMOpaqueValue, function, component->members) {
    find(heat, function)->entry = entry;
    IR_FOR_CODE (call, function)
      if (find(heat, callee_of(call)))
        find(heat, callee_of(call))->entry +=
            entry * estimate_frequency(&find(heat, function)->blocks, call);
  }
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    find(heat, function)->entry = entry;
}

struct heat *find_heat(struct arena *arena, LLVMModuleRef module, bool is_whole_program) {
  struct heat *heat = ARENA_NEW(arena, struct heat);
  heat->functions = arena_table(arena, NULL, NULL);
  const GPtrArray *components = find_call_components(arena, module);
  FOR_EACH (const struct component, component, components)
    FOR_EACH (struct LLVMOpaqueValue, function, component->members)
      measure(arena, heat, function);
  FOR_EACH_REVERSE (const struct component, component, components)
    pass_on(heat, component, is_whole_program);
  return heat;
}

double heat_of_function(const struct heat *heat, LLVMValueRef function) {
  const struct function_heat *it = find(heat, function);
  return it->entry * it->work / MAX(it->size, 1);
}

void shrink_cold_functions(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  const struct heat *heat = find_heat(arena, module, true);
  IR_FOR_FUNCTIONS (function, module) {
    if (is_for_time(function) && !ir_has_tag(function, IR_HINT_OWN_GOAL) &&
        heat_of_function(heat, function) < COLD_HEAT) {
      ir_add_flag(function, "optsize");
      ir_add_flag(function, "minsize");
    }
  }
  arena_free(arena);
}
