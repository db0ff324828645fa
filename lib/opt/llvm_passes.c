/* Running LLVM's passes, which know nothing of this machine.
 *
 * Without a target they assume a RISC with many registers. The settings below correct what can be
 * corrected from outside. They are options of the whole process. */
#include "passes.h"

#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>

static const char *const settings[] = {
    "c2xx",
    /* A loop's closed form needs divisions and multiplications wider than a word. */
    "-replexitval=never",
    /* A select is a branch, so it may save one instruction at most: enough to find min and max. */
    "-phi-node-folding-threshold=1",
    "-two-entry-phi-node-folding-threshold=1",
    "-speculate-one-expensive-inst=false",
    /* A global is as cheap to reach as a temporary. See run_promoting_passes_on. */
    "-disable-licm-promotion",
    /* plan_inlining gives each call a threshold below this one. */
    "-inline-threshold=2000",
    "-inlinehint-threshold=2000",
    "-inline-call-penalty=10",
    /* specialize_functions does the choosing. */
    "-force-specialization",
    "-funcspec-on-address",
    "-funcspec-for-literal-constant",
    /* In instructions, for the loops that plan_unrolling leaves to LLVM. */
    "-unroll-threshold=240",
    "-unroll-max-percent-threshold-boost=150",
};

static void apply_settings(void) {
  static size_t once;
  if (g_once_init_enter(&once)) {
    LLVMParseCommandLineOptions(G_N_ELEMENTS(settings), settings, NULL);
    g_once_init_leave(&once, 1);
  }
}

void run_passes(LLVMModuleRef module, const char *passes) {
  apply_settings();
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, options);
  LLVMDisposePassBuilderOptions(options);
  if (error)
    internal_error("cannot run LLVM's passes: %s", LLVMGetErrorMessage(error));
}

/* The C API runs passes on whole modules only, but they skip what is `optnone`. */
void run_passes_on(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef function),
                   const char *passes) {
  g_autoptr(GPtrArray) skipped = g_ptr_array_new();
  bool any_wanted = false;
  IR_FOR_FUNCTIONS (function, module) {
    any_wanted |= is_wanted(function);
    if (is_optimized(function) && !is_wanted(function))
      g_ptr_array_add(skipped, function);
  }
  if (!any_wanted)
    return;
  g_autofree char *pipeline = g_strdup_printf("function(%s)", passes);
  for (unsigned i = 0; i < skipped->len; i++)
    ir_add_flag(skipped->pdata[i], "optnone");
  run_passes(module, pipeline);
  for (unsigned i = 0; i < skipped->len; i++)
    ir_remove_flag(skipped->pdata[i], "optnone");
}

static void allow_promotion(bool is_allowed) {
  const char *words[] = {"c2xx", is_allowed ? "-disable-licm-promotion=false"
                                            : "-disable-licm-promotion=true"};
  apply_settings();
  LLVMParseCommandLineOptions(G_N_ELEMENTS(words), words, NULL);
}

void run_promoting_passes_on(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef function),
                             const char *passes) {
  allow_promotion(true);
  run_passes_on(module, is_wanted, passes);
  allow_promotion(false);
}
