/* The back end's pipeline. Functions go through it callees first, in two stretches: between them
 * the module's data is laid out, from the accesses that the code really makes. */
#include "passes.h"
#include "states.h"
#include "verify/verify.h"

#include <string.h>

static const struct pass {
  const char *name;
  void (*on_function)(struct function *fn);
  void (*on_module)(struct module *module);
  /* Of enum code_state. A state lasts from the pass that ensures it to the one that ends it. */
  unsigned needs, ensures, ends;
} passes[] = {
    {"import", .on_module = call_graph_order, .ensures = IN_SSA},
    /* On nodes in SSA form */
    {"histories", .on_module = gather_histories, .needs = IN_SSA},
    {"results", .on_module = choose_result_forms, .needs = IN_SSA},
    {"divisions", .on_module = survey_divisions, .needs = IN_SSA},
    {"block-moves", lower_block_operations, .needs = IN_SSA},
    {"tables", tabulate_switches, .needs = IN_SSA},
    {"narrow", narrow, .needs = IN_SSA},
    {"loops", optimize_loops, .needs = IN_SSA},
    {"arithmetic", lower_arithmetic, .needs = IN_SSA, .ensures = HAS_MACHINE_ARITHMETIC},
    {"unscale", unscale_comparisons, .needs = IN_SSA | HAS_MACHINE_ARITHMETIC},
    {"selects", lower_selects, .needs = IN_SSA | HAS_MACHINE_ARITHMETIC, .ensures = HAS_NO_SELECTS},
    {"threading", thread_jumps, .needs = IN_SSA | HAS_NO_SELECTS},
    {"switches", lower_switches, .needs = IN_SSA, .ensures = HAS_NO_SWITCHES},
    {"conditions", lower_conditions, .needs = IS_LOWERED},
    {"differences", reuse_differences, .needs = IS_LOWERED},
    {"strides", use_variable_strides, .needs = IS_LOWERED},
    {"snapshot", take_snapshot, .needs = IS_LOWERED},
    {"hoist", hoist_to_operands, .needs = IS_LOWERED},
    {"lifetimes", end_old_values, .needs = IS_LOWERED},
    {"shape", shape_operands, .needs = IS_LOWERED},
    {"neighbours", share_neighbour_sums, .needs = IS_LOWERED},
    {"far-offsets", share_far_offsets, .needs = IS_LOWERED},
    {"bases", share_bases, .needs = IS_LOWERED},
    {"late-steps", delay_steps, .needs = IS_LOWERED},
    {"sums", order_sums, .needs = IS_LOWERED},
    {"calls", lower_calls, .needs = IS_LOWERED, .ensures = HAS_PASSED_ARGUMENTS},
    {"cut", cut_blocks, .needs = IS_LOWERED | HAS_PASSED_ARGUMENTS},
    {"unshare", unshare_values, .needs = IS_LOWERED | HAS_PASSED_ARGUMENTS},
    /* On instructions with variables */
    {"select", select_instructions, .needs = IS_LOWERED | HAS_PASSED_ARGUMENTS,
     .ensures = IS_SELECTED, .ends = IS_LOWERED | HAS_PASSED_ARGUMENTS},
    {"copies", drop_idle_copies, .needs = IS_SELECTED},
    {"combine", combine_instructions, .needs = IS_SELECTED},
    {"speculate", speculate_arms, .needs = IS_SELECTED},
    {"stored-constants", find_stored_constants, .needs = IS_SELECTED},
    {"frame", build_frame, .needs = IS_SELECTED, .ensures = HAS_FRAME},
    /* On instructions with addresses */
    {"self-copies", drop_copies_in_place, .needs = HAS_FRAME},
    {"static-frames", .on_module = lay_out_static_frames, .needs = HAS_FRAME},
    {"pages", .on_module = lay_out_pages, .needs = HAS_FRAME},
    {"wishes", .on_module = gather_wishes, .needs = HAS_FRAME},
    {"steps", place_steps, .needs = HAS_FRAME, .ensures = HAS_STEPS},
    {"modes", place_modes, .needs = HAS_STEPS, .ensures = HAS_MODES},
    {"known-acc", use_known_accumulator, .needs = HAS_MODES},
    {"pools", .on_module = pool_constants, .needs = HAS_MODES},
    {"arp", place_register_pointer, .needs = HAS_STEPS | HAS_MODES, .ensures = HAS_ARP},
    {"tails", merge_tails, .needs = IS_ADDRESSED},
    {"outline", .on_module = outline, .needs = IS_ADDRESSED},
    {"short-loops", repeat_short_loops, .needs = IS_ADDRESSED},
    {"layout", lay_out_blocks, .needs = IS_ADDRESSED, .ensures = IS_LAID_OUT},
    {"jumps", shorten_jumps, .needs = IS_LAID_OUT},
    {"handlers", .on_module = lighten_handlers, .needs = IS_LAID_OUT},
    {"verify", .on_module = verify_module, .needs = IS_ADDRESSED | IS_LAID_OUT},
};

enum { PASS_COUNT = G_N_ELEMENTS(passes) };

const char *const *codegen_pass_names(void) {
  static const char *names[PASS_COUNT + 1];
  for (unsigned i = 0; i < PASS_COUNT; i++)
    names[i] = passes[i].name;
  return names;
}

static void print_if_asked(const struct function *fn, const struct pass *pass) {
  const char *asked = fn->module->options->print_after;
  if (asked && (!strcmp(asked, "all") || !strcmp(asked, pass->name)))
    function_print(fn, pass->name, stderr);
}

/* The states that hold once `last` has run. */
static unsigned states_after(const struct pass *last) {
  unsigned states = 0;
  for (const struct pass *pass = passes; pass <= last; pass++) {
    if (pass->needs & ~states)
      internal_error("the pass %s comes before what it needs", pass->name);
    states = (states & ~pass->ends) | pass->ensures;
  }
  return states;
}

/* Runs a pass on the module, or a stretch of passes on each function. Returns the next pass. */
static const struct pass *run(struct module *module, const struct pass *first) {
  const struct pass *end = first + 1;
  while (first->on_function && end < passes + PASS_COUNT && end->on_function)
    end++;
  if (first->on_module)
    first->on_module(module);
  FOR_EACH (struct function, fn, module->functions) {
    for (const struct pass *pass = first; pass < end; pass++) {
      if (pass->on_function)
        pass->on_function(fn);
      print_if_asked(fn, pass);
      if (module->options->verified)
        verify_states(fn, states_after(pass), pass->name);
    }
  }
  return end;
}

bool codegen_module(LLVMModuleRef source, const struct codegen_options *options,
                    struct diagnostics *diag, GString *out) {
  unsigned errors = diag->errors;
  struct module *module = module_new(options, diag);
  import_module(module, source);
  for (const struct pass *pass = passes; pass < passes + PASS_COUNT && diag->errors == errors;)
    pass = run(module, pass);
  if (diag->errors == errors)
    write_module(module, out);
  arena_free(module->arena);
  return diag->errors == errors;
}
