/* How hard a function is checked.
 *
 * Every compilation follows all paths, and takes values for equal that agree on samples. --verify
 * proves those too. What is left in doubt is run on numbers. */
#include "verify.h"

#include "check.h"

#include "c2xx/json_text.h"

enum { QUICK_STEPS = 30000, THOROUGH_STEPS = 500000 };

static void report(const struct function *fn, const char *result, const char *reason) {
  json_array_append_new(fn->module->options->verified,
                        json_pack("{ss ss so*}", "name", fn->symbol->name, "result", result,
                                  "reason", reason ? json_text(reason) : NULL));
}

static void verify_function(const struct function *fn) {
  bool is_thorough = fn->module->options->verified;
  g_autoptr(GArray) code = read_final_code(fn);
  if (code->len > WORD_MASK) { /* no word holds its addresses, and the assembler refuses it */
    if (is_thorough)
      report(fn, "unchecked", "the function is larger than program memory");
    return;
  }
  struct check c = {.fn = fn,
                    .source = fn->source,
                    .code = code,
                    .effort = is_thorough ? EFFORT_PROOF : EFFORT_SAMPLES};
  prove_function(&c);
  if (c.fault && !is_thorough) { /* it may have come of values that only seemed equal */
    c.fault = c.doubt = NULL;
    c.effort = EFFORT_PROOF;
    prove_function(&c);
  }
  c.effort = EFFORT_TRIAL;
  bool has_run = c.doubt && try_function(&c, is_thorough ? THOROUGH_STEPS : QUICK_STEPS);
  if (c.fault)
    internal_error("the code of %s does not do what its source does: %s", fn->symbol->name,
                   c.fault);
  if (is_thorough)
    report(fn, !c.doubt ? "proved" : has_run ? "tested" : "unchecked", c.doubt);
}

void verify_module(struct module *module) {
  FOR_EACH (struct function, fn, module->functions) {
    if (fn->source)
      verify_function(fn);
  }
}
