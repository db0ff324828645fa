/* The back end's pipeline. Functions go through it callees first, in two stretches: between them
 * the module's data is laid out, from the accesses that the code really makes. */
#include "passes.h"
#include "verify/verify.h"

#include <string.h>

static const struct pass {
  const char *name;
  void (*on_function)(struct function *fn);
  void (*on_module)(struct module *module);
} passes[] = {
    {"import", NULL, call_graph_order},
    /* On nodes in SSA form */
    {"divisions", NULL, survey_divisions},
    {"blocks", lower_block_operations, NULL},
    {"tables", tabulate_switches, NULL},
    {"narrow", narrow, NULL},
    {"loops", optimize_loops, NULL},
    {"arithmetic", lower_arithmetic, NULL},
    {"unscale", unscale_comparisons, NULL},
    {"selects", lower_selects, NULL},
    {"threading", thread_jumps, NULL},
    {"switches", lower_switches, NULL},
    {"conditions", lower_conditions, NULL},
    {"differences", reuse_differences, NULL},
    {"strides", use_variable_strides, NULL},
    {"snapshot", take_snapshot, NULL},
    {"hoist", hoist_to_operands, NULL},
    {"lifetimes", end_old_values, NULL},
    {"shape", shape_operands, NULL},
    {"far-offsets", share_far_offsets, NULL},
    {"bases", share_bases, NULL},
    {"delay", delay_steps, NULL},
    {"sums", order_sums, NULL},
    {"calls", lower_calls, NULL},
    {"cut", cut_blocks, NULL},
    {"unshare", unshare_values, NULL},
    /* On instructions with variables */
    {"select", select_instructions, NULL},
    {"combine", combine_instructions, NULL},
    {"frame", build_frame, NULL},
    /* On instructions with addresses */
    {"static-frames", NULL, lay_out_static_frames},
    {"pages", NULL, lay_out_pages},
    {"steps", place_steps, NULL},
    {"modes", place_modes, NULL},
    {"arp", place_register_pointer, NULL},
    {"tails", merge_tails, NULL},
    {"outline", NULL, outline},
    {"layout", lay_out_blocks, NULL},
    {"jumps", shorten_jumps, NULL},
    {"handlers", NULL, lighten_handlers},
    {"verify", NULL, verify_module},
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
