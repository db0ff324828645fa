/* A profile's counts become branch weights, and a number of calls for each function.
 *
 * From there on, estimate_blocks.c and heat.c give measured figures to whoever asks, and guess only
 * at the branches that the profile has missed. */
#include "balance.h"
#include "branch_sites.h"
#include "heat.h"
#include "passes.h"

#include "c2xx/source_profile.h"

/* Each way of a branch counts as taken this often besides, since another run may take it. */
static const double UNSEEN_COUNT = 0.02;
/* And where a handler leads, in this share of the runs, which is too much to count as cold. */
static const double UNSEEN_INTERRUPT_SHARE = 1.0 / 32;

struct calls {
  double count;     /* negative if nothing is known */
  double most_runs; /* of the parts of the function that it was inferred from */
};

struct profile_use {
  struct arena *arena;
  const struct source_profile *profile;
  struct diagnostics *diag;
  GHashTable *calls; /* by function: struct calls */
};

struct profile_use *profile_use_new(struct arena *arena, const struct opt_profile *profile) {
  if (!profile || !profile->counts)
    return NULL;
  struct profile_use use = {arena, profile->counts, profile->diag, arena_table(arena, NULL, NULL)};
  return arena_copy(arena, &use, sizeof use);
}

static const struct source_counts *counts_of(const struct profile_use *use, LLVMValueRef function) {
  g_autofree char *id = source_id_of(function);
  return id ? source_profile_find(use->profile, id) : NULL;
}

/* By id, which outlives a function that a pass replaces. */
static struct calls *calls_of(const struct profile_use *use, LLVMValueRef function) {
  const char *id = g_intern_string(arena_own(use->arena, source_id_of(function), g_free));
  struct calls unknown = {SOURCE_NOT_COUNTED, SOURCE_NOT_COUNTED};
  if (!g_hash_table_contains(use->calls, id))
    g_hash_table_insert(use->calls, (void *)id, arena_copy(use->arena, &unknown, sizeof unknown));
  return g_hash_table_lookup(use->calls, id);
}

static bool returns(LLVMValueRef function) {
  IR_FOR_BLOCKS (block, function)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      return true;
  return false;
}

/* From a part that ran `runs` times, and runs `frequency` times in a call. An endless loop has no
 * branch to carry its count, and is always given the same iterations. So a task's calls are those
 * that make its busiest part come out right, and may be a fraction. */
static void infer_calls(const struct profile_use *use, LLVMValueRef function, double runs,
                        double frequency) {
  struct calls *calls = calls_of(use, function);
  if (runs < 0 || !(frequency > 0))
    return;
  if (returns(function) ? runs / frequency > calls->count : runs > calls->most_runs)
    calls->count = runs / frequency;
  calls->most_runs = MAX(calls->most_runs, runs);
}

static void *target_of(LLVMValueRef branch, unsigned way) {
  return LLVMIsASwitchInst(branch) ? (void *)LLVMGetSuccessor(branch, way)
                                   : GUINT_TO_POINTER(way + 1);
}

/* Fills in the count of each way, and returns whether they are known. The cases of a switch that
 * lead to one place were counted as one, and get equal parts. A case without a counter is one that
 * the profiled build had found to be impossible. */
static bool read_counts(const struct source_counts *function, LLVMValueRef branch, double *counts) {
  struct target {
    double count;
    unsigned ways;
  };
  unsigned counted_ways = 0;
  g_autoptr(GHashTable) targets = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (unsigned way = 0; way < ir_way_count(branch); way++) {
    g_autofree char *counter = counter_of(branch, way);
    double count = counter ? source_count(function, counter) : SOURCE_NOT_COUNTED;
    if (!g_hash_table_contains(targets, target_of(branch, way)))
      g_hash_table_insert(targets, target_of(branch, way), g_new0(struct target, 1));
    struct target *target = g_hash_table_lookup(targets, target_of(branch, way));
    *target = (struct target){target->count + MAX(count, 0), target->ways + 1};
    counted_ways += count >= 0;
  }
  for (unsigned way = 0; way < ir_way_count(branch); way++) {
    const struct target *target = g_hash_table_lookup(targets, target_of(branch, way));
    counts[way] = target->count / target->ways;
  }
  return counted_ways >= 2;
}

/* Returns how often the branch ran. */
static double weigh_branch(const struct source_counts *function, const struct loops *loops,
                           LLVMValueRef branch, double *counts) {
  unsigned ways = ir_way_count(branch);
  double runs = 0;
  for (unsigned way = 0; way < ways; way++)
    runs += counts[way];
  const struct loop *loop = loop_around(loops, branch);
  bool may_exit = loop && LLVMIsATerminatorInst(branch) &&
                  loop_exits_at(loop, LLVMGetInstructionParent(branch));
  bool is_guarded = function->serves_interrupt && !may_exit;
  for (unsigned way = 0; way < ways; way++)
    counts[way] += MAX(UNSEEN_COUNT, is_guarded ? runs * UNSEEN_INTERRUPT_SHARE / (ways - 1) : 0);
  if (runs > 0)
    ir_set_shares(branch, counts);
  return runs;
}

/* Maps each branch that was counted to the runs of its ways. */
static GHashTable *count_branches(struct arena *arena, const struct source_counts *counts,
                                  LLVMValueRef function) {
  GHashTable *table = arena_table(arena, NULL, NULL);
  IR_FOR_CODE (branch, function) {
    double *runs =
        ir_way_count(branch) > 1 ? ARENA_ARRAY(arena, double, ir_way_count(branch)) : NULL;
    if (runs && read_counts(counts, branch, runs))
      g_hash_table_insert(table, branch, runs);
  }
  balance_counts(arena, function, source_count(counts, SOURCE_CALLS), table);
  return table;
}

/* Calls that were inlined have not been counted, but the branches in them have. */
void weigh_branches(const struct profile_use *use, LLVMValueRef function) {
  const struct source_counts *counts = counts_of(use, function);
  if (!counts || has_delay(function))
    return;
  struct arena *arena = arena_new();
  const struct loops *loops = find_loops(arena, function);
  GHashTable *table = count_branches(arena, counts, function);
  LLVMValueRef busiest = NULL;
  double most_runs = SOURCE_NOT_COUNTED;
  IR_FOR_CODE (branch, function) {
    double *ways = g_hash_table_lookup(table, branch);
    double runs = ways ? weigh_branch(counts, loops, branch, ways) : SOURCE_NOT_COUNTED;
    busiest = runs > most_runs ? branch : busiest;
    most_runs = MAX(most_runs, runs);
  }
  if (busiest) {
    struct block_estimate blocks = estimate_blocks(function);
    infer_calls(use, function, most_runs, estimate_frequency(&blocks, busiest));
    estimate_blocks_clear(&blocks);
  }
  arena_free(arena);
}

static bool has_branches(LLVMValueRef function) {
  IR_FOR_CODE (branch, function)
    if (ir_way_count(branch) > 1)
      return true;
  return false;
}

/* What the profile has of an earlier version. A static function without branches may have left no
 * trace, and have a namesake in another file. */
static const struct source_counts *stale_counts_of(const struct profile_use *use,
                                                   LLVMValueRef function) {
  g_autofree char *id = source_id_of(function);
  if (!id || counts_of(use, function) || (is_local(function) && !has_branches(function)))
    return NULL;
  return source_profile_find_namesake(use->profile, id);
}

void warn_of_stale_counts(const struct profile_use *use, LLVMModuleRef module) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  IR_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function) && stale_counts_of(use, function))
      g_ptr_array_add(names, (char *)ir_name(function) + (*ir_name(function) == '_'));
  source_profile_warn_stale(use->diag, NOWHERE, names);
}

/* The function that makes all calls of `callee`, or NULL. */
static LLVMValueRef sole_caller(LLVMValueRef callee) {
  LLVMValueRef caller = NULL;
  if (!is_local(callee) || is_address_taken(callee))
    return NULL;
  IR_FOR_USES (use, callee) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || (caller && caller != function_of(call)))
      return NULL;
    caller = function_of(call);
  }
  return caller != callee ? caller : NULL;
}

/* A caller whose loop was not counted must not seem colder than what it calls. */
static void raise_caller(const struct profile_use *use, LLVMValueRef callee) {
  LLVMValueRef caller = sole_caller(callee);
  if (!caller || calls_of(use, callee)->count <= 0)
    return;
  struct block_estimate blocks = estimate_blocks(caller);
  double frequency = 0;
  IR_FOR_USES (call, callee)
    frequency += estimate_frequency(&blocks, LLVMGetUser(call));
  infer_calls(use, caller, calls_of(use, callee)->count, frequency);
  estimate_blocks_clear(&blocks);
}

/* A task whose loop was not counted has at least not called anything more often than that ran. */
static void limit_by_callees(const struct profile_use *use, LLVMValueRef task) {
  struct calls *calls = calls_of(use, task);
  struct block_estimate blocks = estimate_blocks(task);
  IR_FOR_CODE (call, task) {
    LLVMValueRef callee = callee_of(call);
    double runs = callee && !LLVMIsDeclaration(callee) ? calls_of(use, callee)->count : 0;
    if (runs > 0 && estimate_frequency(&blocks, call) >= FLOW_ENDLESS_TRIPS)
      calls->count = MIN(calls->count, runs / estimate_frequency(&blocks, call));
  }
  estimate_blocks_clear(&blocks);
}

static void state_function(const struct profile_use *use, LLVMValueRef function) {
  const struct source_counts *counts = counts_of(use, function);
  counts = counts ? counts : stale_counts_of(use, function);
  if (counts)
    infer_calls(use, function, source_count(counts, SOURCE_CALLS), 1);
  if (!returns(function) && calls_of(use, function)->most_runs == 1)
    limit_by_callees(use, function);
  raise_caller(use, function);
  heat_set_measured(function, (struct measured){calls_of(use, function)->count, use->profile->work,
                                                counts && counts->serves_interrupt});
}

void state_calls(const struct profile_use *use, LLVMModuleRef module) {
  const GPtrArray *components = find_call_components(use->arena, module);
  FOR_EACH (const struct component, component, components)
    FOR_EACH (struct LLVMOpaqueValue, function, component->members)
      state_function(use, function);
  heat_deduct_seen_calls(module);
}
