/* The order of the passes, LLVM's and ours.
 *
 * LLVM's own pipelines suit machines with many registers. On this one every value that outlives an
 * expression is a word of memory, a global is as cheap to reach as a temporary, and a select is a
 * branch. So these leave out the passes that trade a recomputation for a longer life (partial
 * redundancy elimination, speculation), and those for vectors and caches. The goal belongs to each
 * function, so both pipelines may run in one module. */
#include "passes.h"

#define COMBINE "instcombine<no-verify-fixpoint>"
#define TIDY_WITH(option) "simplifycfg<bonus-inst-threshold=0;switch-range-to-icmp;" option ">"
#define TIDY TIDY_WITH("keep-loops")
#define CLEAN "sroa,early-cse<memssa>," COMBINE "," TIDY
#define LICM "licm<no-allowspeculation>"
#define HOIST "loop-mssa(" LICM ")"
#define GVN "gvn<no-pre;no-load-pre>"

static const char local_passes[] = "early-cse," TIDY "," COMBINE "," TIDY;
static const char inlining_passes[] = "cgscc(inline,function-attrs,function(" CLEAN "))";

static const char scalar_passes[] =
    "sroa,jump-threading,correlated-propagation," TIDY "," COMBINE ",aggressive-instcombine,"
    "tailcallelim";
static const char loop_passes_for_time[] =
    "loop-mssa(loop-instsimplify,loop-simplifycfg," LICM ",loop-rotate," LICM
    ",simple-loop-unswitch<no-nontrivial>)";
static const char counter_passes[] = TIDY "," COMBINE ",loop(indvars,loop-deletion)";
static const char unrolling_passes[] =
    "loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound>";
#define REDUNDANCY_WITH(numbering)                                                                 \
  "sroa," numbering ",sccp,bdce," COMBINE ",jump-threading,correlated-propagation,dse,adce,"       \
  "float2int," TIDY_WITH("hoist-common-insts") "," COMBINE
static const char sharing_passes[] = TIDY_WITH("sink-common-insts");
static const char switch_table_passes[] = TIDY_WITH("switch-to-lookup");

/* A profile of unoptimized code knows the raw branches, and any other those that are left after
 * the local passes. */
static void match_profile(LLVMModuleRef module, const struct profile_use *use, bool is_raw) {
  IR_FOR_FUNCTIONS (function, module) {
    if (LLVMIsDeclaration(function) || (is_optimized(function) ? is_raw && !use : !is_raw))
      continue;
    name_branches(function, is_raw);
    if (use)
      weigh_branches(use, function);
  }
}

/* What every level needs. */
static void prepare(LLVMModuleRef module, const struct profile_use *use) {
  check_rules(module, "before optimizing");
  name_functions(module);
  if (use)
    warn_of_stale_counts(use, module);
  list_debug_variables(module);
  pad_arrays(module);
  separate_aliased_weak_symbols(module);
  request_conversions(module);
  keep_symbols_named_in_assembly(module);
  keep_variables_in_sections(module);
}

/* Makes SSA values of the variables, and protects what old firmware counts on before any pass can
 * take advantage of it. */
static void enter_ssa(LLVMModuleRef module) {
  rotate_many_loops(module);
  run_passes(module, "globaldce,function(lower-expect,sroa)");
  unstore_pointers(module);
  mark_device_accesses(module);
  guard_polling_loops(module);
  drop_idle_masks(module);
  keep_idle_loops(module);
  mask_addresses(module);
}

static void optimize_locally(LLVMModuleRef module) {
  plan_rotation(module);
  run_passes_on(module, is_optimized, "loop(loop-rotate),early-cse," COMBINE "," TIDY);
}

static void propagate_across_calls(LLVMModuleRef module) {
  run_passes(module, "ipsccp<no-func-spec>");
  note_constant_arguments(module);
  optimize_variables(module);
  run_passes(module, "deadargelim,globaldce");
}

static void optimize_calls(LLVMModuleRef module, unsigned level) {
  propagate_across_calls(module);
  shrink_cold_functions(module, level);
  plan_inlining(module, level);
  run_passes(module, inlining_passes);
  specialize_functions(module, level);
  propagate_across_calls(module);
  unstore_pointers(module);
  unmask_addresses(module, false);
  mark_device_accesses(module);
  note_result_addresses(module);
  propagate_ranges(module);
  restrict_parameters(module);
}

/* LLVM's induction variables, unrolling and GVN take time by the square of the loops in a function.
 * Without them the back end still counts loops, steps their pointers and unrolls them. */
static bool has_countless_loops(LLVMValueRef function) {
  enum { MAX_LOOPS = 256 };
  if (!is_optimized(function) || LLVMCountBasicBlocks(function) <= MAX_LOOPS)
    return false;
  struct arena *arena = arena_new();
  unsigned count = find_loops(arena, function)->all->len;
  arena_free(arena);
  return count > MAX_LOOPS;
}

static bool has_usual_loops(LLVMValueRef function) {
  return is_optimized(function) && !has_countless_loops(function);
}

/* Before invariants are hoisted, while a nest of loops still has all its work in the innermost. */
static void restructure_loops(LLVMModuleRef module) {
  run_passes_on(module, is_for_time, "loop(loop-rotate),early-cse,jump-threading,early-cse," TIDY);
  interchange_loops(module);
  fuse_loops(module);
}

static void optimize_globally(LLVMModuleRef module, unsigned level) {
  run_passes_on(module, is_optimized, scalar_passes);
  if (level >= 3)
    restructure_loops(module);
  run_passes_on(module, is_for_time, loop_passes_for_time);
  run_passes_on(module, gains_space_by_hoisting, HOIST);
  plan_rotation(module);
  run_passes_on(module, is_for_space, "loop(loop-instsimplify,loop-simplifycfg,loop-rotate)");
  run_passes_on(module, gains_space_by_hoisting, HOIST);
  run_promoting_passes_on(module, gains_by_promotion, HOIST);
  narrow_byte_offsets(module);
  run_passes_on(module, has_usual_loops, counter_passes);
  run_passes_on(module, has_countless_loops, TIDY "," COMBINE);
  narrow_long_counters(module);
  unstore_pointers(module);
  unmask_addresses(module, false);
  plan_unrolling(module, level);
  run_passes_on(module, has_usual_loops, unrolling_passes);
  run_passes_on(module, may_forward_block_moves, "memcpyopt");
  run_passes_on(module, has_usual_loops, REDUNDANCY_WITH(GVN));
  run_passes_on(module, has_countless_loops, REDUNDANCY_WITH("early-cse<memssa>"));
  narrow_wide_arithmetic(module);
  thread_flags(module);
  run_passes_on(module, is_for_space, sharing_passes);
  thread_state_machines(module, level);
  optimize_variables(module);
  run_passes(module, "globaldce,constmerge,function(" CLEAN ")");
  merge_functions(module);
  run_passes_on(module, may_have_switch_tables, switch_table_passes);
  move_switch_tables(module);
}

/* Hints to the optimizer that would only be in the back end's way. */
static void drop_hints(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    if (!g_str_has_prefix(ir_name(function), "llvm.assume") &&
        !g_str_has_prefix(ir_name(function), "llvm.experimental.noalias"))
      continue;
    while (LLVMGetFirstUse(function))
      LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(function)));
  }
}

static void optimize(LLVMModuleRef module, unsigned level, const struct profile_use *use) {
  enter_ssa(module);
  run_passes_on(module, is_optimized, local_passes);
  match_profile(module, use, false);
  if (level > 1)
    name_sole_targets(module);
  if (use)
    state_calls(use, module);
  if (level == 1) {
    shrink_cold_functions(module, level);
    optimize_locally(module);
  } else {
    optimize_calls(module, level);
    optimize_globally(module, level);
  }
  unstore_pointers(module);
  drop_hints(module);
  share_sines_and_cosines(module);
  run_passes_on(module, is_optimized, "instsimplify");
  unmask_addresses(module, true);
  undo_canonical_forms(module);
  run_passes_on(module, is_optimized, "adce");
}

/* A jump to old assembly would hand the ARP that it leaves to a caller that counts on AR1. */
static void return_from_assembly(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    IR_FOR_CODE (call, function) {
      LLVMValueRef callee = callee_of(call);
      if (is_real_call(call) &&
          (!callee || LLVMIsDeclaration(callee) || LLVMGetLinkage(callee) == LLVMWeakAnyLinkage))
        LLVMSetTailCall(call, false);
    }
  }
}

static void finish(LLVMModuleRef module, unsigned level) {
  bring_constants_to_sections(module);
  run_passes(module, "elim-avail-extern,globaldce");
  pin_polled_accesses(module);
  if (ir_is_legacy(module))
    return_from_assembly(module);
  add_linking_notes(module);
  mark_stated_loops(module);
  label_branches(module);
  state_heat(module, level);
  check_rules(module, "after optimizing");
}

void opt_module(LLVMModuleRef module, unsigned level, const struct opt_profile *profile) {
  struct arena *arena = arena_new();
  const struct profile_use *use = profile_use_new(arena, profile);
  prepare(module, use);
  note_bound_symbols(module);
  run_passes(module, "always-inline");
  match_profile(module, use, true);
  if (level > 0)
    optimize(module, level, use);
  else if (use)
    state_calls(use, module);
  finish(module, level);
  grant_private_calls(module);
  arena_free(arena);
}

void opt_program(LLVMModuleRef module, const struct opt_surroundings *surroundings,
                 const struct opt_profile *profile) {
  struct arena *arena = arena_new();
  const struct profile_use *use = profile_use_new(arena, profile);
  mark_unmaskable_handlers(module, surroundings->unmaskable_names);
  prepare(module, use);
  run_passes(module, "always-inline");
  internalize(module, surroundings->outside_names);
  match_profile(module, use, true);
  optimize(module, LEVEL_WHOLE_PROGRAM, use);
  move_constant_tables(module);
  pool_constant_locals(module, surroundings->ram_words);
  finish(module, LEVEL_WHOLE_PROGRAM);
  state_pointees(module);
  grant_static_frames(module);
  grant_private_calls(module);
  arena_free(arena);
}
