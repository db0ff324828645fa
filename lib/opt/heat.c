/* How much the speed of each instruction matters, for the passes that trade words for cycles.
 *
 * Heat is the guessed number of times that an instruction runs, for one call of a function that
 * other files can call. In the whole program it is scaled so that the heat of all that main runs
 * adds up to a fixed sum. A percent of the time is then worth the same words in any program, and
 * code that runs once beside a long loop is worth next to none.
 *
 * With a profile, heat is the share of the measured run, at any level. Each function keeps only the
 * calls that the module does not explain, so that the counts stay right as calls are inlined. The
 * guess still holds for delays, and as the least heat of what a handler reaches. */
#include "heat.h"

#include "passes.h"

#define METADATA_MEASURED "c2xx.measured"

enum {
  UNSEEN_WORK = 40, /* of a call that has no body here, in instructions */
  RECURSION_CALLS = 8,
  /* A handler has a deadline of its own, and a callback is there to be called often. */
  HANDLER_CALLS = 4,
  CALLBACK_CALLS = 2,
  WHOLE_HEAT = 6000,
  WHOLE_MEASURED_HEAT = 6000,
};

/* Below this, a function is compiled for space. */
static const double COLD_HEAT = 0.2;
/* Unoptimized code takes about three times the instructions. */
static const double UNOPTIMIZED_PACE = 0.3;

struct function_heat {
  struct block_estimate blocks;
  struct loops *loops;
  unsigned size;
  double work; /* of one call, with its callees */
  double entry;
  struct measured measured;
  bool has_delay, leads_to_delay; /* the second also through calls that may be inlined */
};

struct heat {
  GHashTable *functions;
  const struct heat *guess; /* if this one is measured */
  double unit;              /* the heat of what runs once */
};

void heat_set_measured(LLVMValueRef function, struct measured measured) {
  g_autofree char *text = g_strdup_printf("%.9g %.9g %d", measured.calls, measured.program_work,
                                          measured.serves_interrupt);
  ir_set_metadata(function, METADATA_MEASURED, (const char *[]){text, NULL});
}

static struct measured measured_of(LLVMValueRef function) {
  LLVMValueRef node = ir_get_metadata(function, METADATA_MEASURED);
  g_auto(GStrv) strings = node ? ir_node_strings(node) : NULL;
  char *rest = strings ? strings[0] : NULL;
  if (!rest)
    return (struct measured){.calls = -1, .program_work = -1};
  double calls = g_ascii_strtod(rest, &rest), work = g_ascii_strtod(rest, &rest);
  return (struct measured){calls, work, g_ascii_strtod(rest, NULL) > 0};
}

/* Negative without a profile. */
static double program_work(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    if (measured_of(function).program_work >= 0)
      return measured_of(function).program_work;
  return -1;
}

static struct function_heat *find(const struct heat *heat, LLVMValueRef function) {
  return function ? g_hash_table_lookup(heat->functions, function) : NULL;
}

bool heat_is_measured(const struct heat *heat) {
  return heat->guess != NULL;
}

double heat_of(const struct heat *heat, LLVMValueRef instruction) {
  const struct function_heat *it = find(heat, function_of(instruction));
  const struct function_heat *callee = find(heat, callee_of(instruction));
  double own = it->entry * estimate_frequency(&it->blocks, instruction);
  if (heat->guess && (it->has_delay || (callee && callee->leads_to_delay)))
    return heat_of(heat->guess, instruction);
  return heat->guess && it->measured.serves_interrupt ? MAX(own, heat_of(heat->guess, instruction))
                                                      : own;
}

double heat_calls(const struct heat *heat, LLVMValueRef function) {
  return find(heat, function)->entry / heat->unit;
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
  *it = (struct function_heat){(heat->guess ? estimate_blocks : guess_blocks)(function),
                               find_loops(arena, function), .size = function_size(function),
                               .measured = measured_of(function), .has_delay = has_delay(function)};
  it->leads_to_delay = it->has_delay;
  arena_own(arena, &it->blocks, (GDestroyNotify)estimate_blocks_clear);
  GHashTable *delays = find_delays(arena, it, function);
  IR_FOR_CODE (instruction, function) {
    const struct function_heat *callee = find(heat, callee_of(instruction));
    double work = callee                      ? callee->work
                  : costs_a_call(instruction) ? UNSEEN_WORK
                                              : !is_free(instruction);
    it->leads_to_delay |=
        callee && callee->leads_to_delay && !ir_has_flag(callee_of(instruction), "noinline");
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

static void heat_callees(struct heat *heat, LLVMValueRef function, double entry) {
  IR_FOR_CODE (call, function)
    if (find(heat, callee_of(call)))
      find(heat, callee_of(call))->entry +=
          entry * estimate_frequency(&find(heat, function)->blocks, call);
}

/* The members of a recursion share the heat of all calls into it. */
static void pass_on_guess(struct heat *heat, const struct component *component,
                          bool is_whole_program) {
  double entry = 0;
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    entry += find(heat, function)->entry + root_heat(heat, function, is_whole_program);
  entry *= component->is_cycle ? RECURSION_CALLS : 1;
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    heat_callees(heat, function, entry);
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    find(heat, function)->entry = entry;
}

/* If `deducts`, the measured calls are still all of them, and are cut down to the unseen ones. */
static double measured_entry(struct heat *heat, LLVMValueRef function, bool deducts) {
  struct function_heat *it = find(heat, function);
  if (it->measured.calls < 0)
    return it->entry + root_heat(heat->guess, function, false);
  if (deducts)
    it->measured.calls = MAX(it->measured.calls - it->entry / heat->unit, 0);
  return it->entry + it->measured.calls * heat->unit;
}

/* The calls within a recursion count as unseen. */
static void pass_on_measured(struct heat *heat, const struct component *component, bool deducts) {
  g_autofree double *entries = g_new(double, component->members->len);
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    entries[function_index] = measured_entry(heat, function, deducts);
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    heat_callees(heat, function, entries[function_index]);
  FOR_EACH (struct LLVMOpaqueValue, function, component->members)
    find(heat, function)->entry = entries[function_index];
}

static struct heat *heat_new(struct arena *arena, const GPtrArray *components, struct heat model) {
  struct heat *heat = arena_copy(arena, &model, sizeof model);
  heat->functions = arena_table(arena, NULL, NULL);
  FOR_EACH (const struct component, component, components)
    FOR_EACH (struct LLVMOpaqueValue, function, component->members)
      measure(arena, heat, function);
  return heat;
}

static struct heat *find_both(struct arena *arena, LLVMModuleRef module, bool is_whole_program,
                              bool deducts) {
  const GPtrArray *components = find_call_components(arena, module);
  struct heat *heat = heat_new(arena, components, (struct heat){.unit = 1});
  FOR_EACH_REVERSE (const struct component, component, components)
    pass_on_guess(heat, component, is_whole_program);
  double work = program_work(module);
  if (work < 0)
    return heat;
  heat = heat_new(arena, components,
                  (struct heat){.guess = heat, .unit = WHOLE_MEASURED_HEAT / MAX(work, 1)});
  FOR_EACH_REVERSE (const struct component, component, components)
    pass_on_measured(heat, component, deducts);
  return heat;
}

struct heat *find_heat(struct arena *arena, LLVMModuleRef module, bool is_whole_program) {
  return find_both(arena, module, is_whole_program, false);
}

/* A call through a pointer may reach any function whose address is taken. */
static void mark_interrupt_code(const struct heat *heat, LLVMModuleRef module) {
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  IR_FOR_FUNCTIONS (function, module)
    if (find(heat, function) &&
        (ir_has_tag(function, IR_ATTR_HANDLER) || find(heat, function)->measured.serves_interrupt))
      g_ptr_array_add(reached, function);
  bool has_pointer_call = false;
  FOR_EACH (struct LLVMOpaqueValue, function, reached) {
    if (!g_hash_table_add(seen, function))
      continue;
    find(heat, function)->measured.serves_interrupt = true;
    list_callees(function, reached);
    IR_FOR_CODE (call, function) {
      if (has_pointer_call || !is_pointer_call(call))
        continue;
      has_pointer_call = true;
      IR_FOR_FUNCTIONS (other, module)
        if (find(heat, other) && is_address_taken(other))
          g_ptr_array_add(reached, other);
    }
  }
}

void heat_deduct_seen_calls(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  const struct heat *heat = find_both(arena, module, false, true);
  mark_interrupt_code(heat, module);
  IR_FOR_FUNCTIONS (function, module)
    if (find(heat, function))
      heat_set_measured(function, find(heat, function)->measured);
  arena_free(arena);
}

double heat_of_function(const struct heat *heat, LLVMValueRef function) {
  const struct function_heat *it = find(heat, function);
  double own = it->entry * it->work / MAX(it->size, 1);
  if (heat->guess && it->has_delay)
    return heat_of_function(heat->guess, function);
  return heat->guess && it->measured.serves_interrupt
             ? MAX(own, heat_of_function(heat->guess, function))
             : own;
}

/* A guess is good enough only for the whole program. */
static bool is_cold(const struct heat *heat, LLVMValueRef function, unsigned level) {
  const struct function_heat *it = find(heat, function);
  if (heat->guess && it->leads_to_delay)
    return is_cold(heat->guess, function, level);
  if (heat->guess && it->measured.serves_interrupt && !is_cold(heat->guess, function, level))
    return false;
  return (heat->guess || level == LEVEL_WHOLE_PROGRAM) &&
         heat_of_function(heat, function) < COLD_HEAT;
}

void shrink_cold_functions(LLVMModuleRef module, unsigned level) {
  if (level != LEVEL_WHOLE_PROGRAM && program_work(module) < 0)
    return;
  struct arena *arena = arena_new();
  const struct heat *heat = find_heat(arena, module, level == LEVEL_WHOLE_PROGRAM);
  IR_FOR_FUNCTIONS (function, module) {
    if (is_for_time(function) && !ir_has_tag(function, IR_HINT_OWN_GOAL) &&
        is_cold(heat, function, level)) {
      ir_add_flag(function, "optsize");
      ir_add_flag(function, "minsize");
    }
  }
  arena_free(arena);
}

static void add_number(LLVMValueRef function, const char *tag, double number) {
  g_autofree char *text = g_strdup_printf("%.6g", number);
  ir_add_tag(function, tag, text);
}

static bool waits(LLVMValueRef function) {
  IR_FOR_CODE (instruction, function)
    if (g_strcmp0(ir_asm_text(instruction), IR_OP_FENCE) == 0)
      return true;
  return has_delay(function);
}

static void state_function(const struct heat *heat, LLVMValueRef function) {
  const struct function_heat *it = find(heat, function);
  add_number(function, IR_ATTR_CALLS, heat_calls(heat, function));
  if (it->measured.serves_interrupt || ir_has_tag(function, IR_HINT_OWN_GOAL))
    ir_add_tag(function, IR_ATTR_URGENT, "");
  if (!it->has_delay)
    add_number(function, IR_ATTR_HEAT, MAX(it->entry, G_MINFLOAT));
  IR_FOR_CODE (branch, function)
    if (it->has_delay && ir_way_count(branch) > 1)
      ir_clear_shares(branch);
}

void state_heat(LLVMModuleRef module, unsigned level) {
  struct arena *arena = arena_new();
  const struct heat *heat =
      program_work(module) < 0 ? NULL : find_heat(arena, module, level == LEVEL_WHOLE_PROGRAM);
  IR_FOR_FUNCTIONS (function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    if (waits(function) || !is_optimized(function))
      add_number(function, IR_ATTR_PACE, waits(function) ? 0 : UNOPTIMIZED_PACE);
    if (heat)
      state_function(heat, function);
  }
  arena_free(arena);
}
