/* Which calls to expand.
 *
 * LLVM's inliner estimates what a callee would cost with the call's constant arguments, at 5 for an
 * instruction, less the call itself. This gives each call the threshold for that cost, by the
 * caller's goal and by the heat of the call. It also forbids what LLVM would do wrong
 * here: it expands every static function that has one caller, which would leave placement a single
 * huge main to work with. */
#include "passes.h"

#include "c2xx/estimate.h"
#include "c2xx/inline_asm.h"
#include "heat.h"

enum {
  COST_PER_INSTRUCTION = 5,
  NO_GROWTH = 1, /* the least threshold */
  ENTRY_AND_EXIT_SIZE = 5,
  SEQUENCE_SIZE = 4, /* of a delay or a block move, in instructions */
  /* A function of more instructions is worth placing by itself, if it loops or is called once. */
  SMALL_SIZE = 60,
  /* Beside so many instructions, in the text or executed, one call is not worth saving. */
  LARGE_SIZE = 150,
  LONG_WORK = 1000,
  /* Past these, the back end's time and the caller's frame grow more than a call is worth. */
  MAX_CALLER_SIZE = 2500,
  MAX_FRAME_WORDS = 64,
  /* For each unit of a call's heat, and at most. A call and its return take about 12 cycles. */
  THRESHOLD_PER_HEAT = 12 * COST_PER_INSTRUCTION,
  MAX_THRESHOLD = 500,
  REPEATED_HEAT = 2,
  /* A call that a profile finds this hot is worth more than the freedom to place its callee. */
  MEASURED_HOT = 5,
};

/* The keyword `inline` asks for at least this, for time. */
static const unsigned hinted_threshold = 400;

struct summary {
  unsigned size, frame_words; /* with the callees that will be expanded into it */
  double work;
  unsigned calls;
  bool has_loop, can_vanish;
  struct loops *loops;
};

struct planner {
  const struct heat *heat;
  GHashTable *summaries; /* by function */
};

static struct summary *summary_of(const struct planner *planner, LLVMValueRef function) {
  return function ? g_hash_table_lookup(planner->summaries, function) : NULL;
}

static struct summary *summarize(struct arena *arena, LLVMValueRef function) {
  struct summary *summary = ARENA_NEW(arena, struct summary);
  summary->loops = find_loops(arena, function);
  summary->has_loop = summary->loops->all->len > 0;
  summary->work = estimate_work(function);
  summary->size = function_size(function);
  IR_FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(function))
    if (LLVMIsAAllocaInst(instruction))
      summary->frame_words +=
          size_in_words(LLVMGetGlobalParent(function), LLVMGetAllocatedType(instruction));
  summary->can_vanish = is_local(function) && !is_address_taken(function);
  IR_FOR_USES (use, function)
    summary->calls += callee_of(LLVMGetUser(use)) == function;
  return summary;
}

/* Code that is pinned to a section may have to run from there, as while flash is being written. */
static bool must_stay_apart(LLVMValueRef caller, LLVMValueRef callee) {
  return has_section(callee) && g_strcmp0(LLVMGetSection(callee), LLVMGetSection(caller)) != 0;
}

static bool is_too_much(const struct summary *outer, const struct summary *inner) {
  return (inner->frame_words && outer->frame_words + inner->frame_words > MAX_FRAME_WORDS) ||
         (inner->size > SMALL_SIZE && outer->size + inner->size > MAX_CALLER_SIZE);
}

static bool is_worth_placing(const struct planner *planner, LLVMValueRef call) {
  const struct summary *callee = summary_of(planner, callee_of(call));
  double heat = heat_of(planner->heat, call);
  if (heat_is_measured(planner->heat) && heat >= MEASURED_HOT)
    return false;
  return callee->work >= LONG_WORK || callee->size > LARGE_SIZE ||
         (callee->size > SMALL_SIZE && (callee->has_loop || heat < REPEATED_HEAT));
}

/* A small caller that does little but loop over its only call would be placed with the callee. */
static bool is_loop_body(const struct planner *planner, LLVMValueRef call) {
  const struct summary *outer = summary_of(planner, function_of(call));
  const struct summary *inner = summary_of(planner, callee_of(call));
  return inner->can_vanish && inner->calls == 1 && inner->work < LONG_WORK &&
         outer->size <= SMALL_SIZE && loop_around(outer->loops, call);
}

static bool is_forbidden(const struct planner *planner, LLVMValueRef call) {
  LLVMValueRef caller = function_of(call), callee = callee_of(call);
  const struct summary *inner = summary_of(planner, callee);
  return ir_has_flag(callee, "noinline") || must_stay_apart(caller, callee) ||
         is_too_much(summary_of(planner, caller), inner) ||
         (is_for_time(caller) && !ir_has_flag(callee, "inlinehint") &&
          !is_loop_body(planner, call) && is_worth_placing(planner, call));
}

/* If every call is expanded, the function itself goes, and each call has its share of that gain.
 * Half of the body is counted, because some calls may stay after all. */
static unsigned space_threshold(const struct summary *callee) {
  unsigned gain = callee->can_vanish ? callee->size / 2 + ENTRY_AND_EXIT_SIZE : 0;
  return NO_GROWTH + gain * COST_PER_INSTRUCTION / callee->calls;
}

static unsigned threshold_of(const struct planner *planner, LLVMValueRef call) {
  LLVMValueRef callee = callee_of(call);
  unsigned threshold = space_threshold(summary_of(planner, callee));
  if (is_for_space(function_of(call)) || ir_has_tag(function_of(call), IR_ATTR_LEAN) ||
      ir_has_flag(callee, "cold"))
    return threshold;
  threshold += (unsigned)MIN(heat_of(planner->heat, call) * THRESHOLD_PER_HEAT, MAX_THRESHOLD);
  return ir_has_flag(callee, "inlinehint") ? MAX(threshold, hinted_threshold) : threshold;
}

static void set_number(LLVMValueRef call, const char *tag, unsigned number) {
  g_autofree char *text = g_strdup_printf("%u", number);
  ir_add_tag(call, tag, text);
}

static void set_threshold(LLVMValueRef call, unsigned threshold) {
  set_number(call, "function-inline-threshold", threshold);
}

/* LLVM takes inline assembly for one instruction, and a block move too. It looks no further at a
 * call that states its cost, and so would miss that one must not be duplicated. */
static void correct_cost(LLVMValueRef call) {
  if (ir_has_flag(call, "noduplicate"))
    return;
  const char *text = user_asm_text(call);
  unsigned size = text               ? inline_asm_summarize(text).statements
                  : is_barrier(call) ? 0
                                     : SEQUENCE_SIZE;
  set_number(call, "call-inline-cost", size * COST_PER_INSTRUCTION);
}

static void plan_call(const struct planner *planner, LLVMValueRef call) {
  struct summary *caller = summary_of(planner, function_of(call));
  const struct summary *callee = summary_of(planner, callee_of(call));
  if (!callee) { /* it may turn out to be a call of a known function */
    set_threshold(call, NO_GROWTH);
  } else if (is_forbidden(planner, call)) {
    ir_add_flag(call, "noinline");
  } else {
    unsigned threshold = threshold_of(planner, call);
    set_threshold(call, threshold);
    if ((callee->can_vanish && callee->calls == 1) ||
        callee->size * COST_PER_INSTRUCTION < threshold) {
      caller->size += callee->size;
      caller->work += callee->work;
      caller->frame_words += callee->frame_words;
      caller->has_loop |= callee->has_loop;
    }
  }
}

static void plan_calls(const struct planner *planner, LLVMValueRef function) {
  IR_FOR_CODE (call, function) {
    if (ir_asm_text(call) || LLVMIsAMemIntrinsic(call))
      correct_cost(call);
    else if (is_real_call(call) && !(callee_of(call) && LLVMIsDeclaration(callee_of(call))))
      plan_call(planner, call);
  }
}

void plan_inlining(LLVMModuleRef module, unsigned level) {
  struct arena *arena = arena_new();
  struct planner planner = {find_heat(arena, module, level == LEVEL_WHOLE_PROGRAM),
                            arena_table(arena, NULL, NULL)};
  IR_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      g_hash_table_insert(planner.summaries, function, summarize(arena, function));
  const GPtrArray *components = find_call_components(arena, module);
  FOR_EACH (const struct component, component, components) {
    for (unsigned j = 0; j < component->members->len; j++)
      plan_calls(&planner, component->members->pdata[j]);
  }
  arena_free(arena);
}
