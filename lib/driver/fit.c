/* The compiler's side of --fit: the whole program in the variants that lib/fit asks for. */
#include "plan.h"

#include "c2xx/fit.h"
#include "c2xx/opt.h"

#include <string.h>

struct job {
  struct plan *plan;
  LLVMModuleRef program;
  const struct translation *translation;
};

void fit_settle_options(struct plan *plan) {
  const struct settings *settings = plan->settings;
  plan->fits |= plan->budget_words != 0;
  if (plan->fit_report_path && !plan->fits)
    diag_error(&plan->diag, NOWHERE, "--fit-report needs --fit");
  if (plan->fits && settings->level_is_given && settings->level != LEVEL_WHOLE_PROGRAM)
    plan_report_ignored(plan, NOWHERE, arena_printf(plan->arena, "-O%u", settings->level),
                        "--fit compiles the whole program, at -O4");
  if (plan->fits)
    cc_options_parse(plan, plan->settings, (const char *[]){"-O4", NULL});
}

static GBytes *compile(const struct job *job, const struct variant_choice *choice) {
  if (!job->program)
    return NULL;
  opt_set_variants(job->program, choice);
  return translate_to_object(job->plan, job->program, job->translation);
}

static bool has_side_outputs(const struct plan *plan) {
  const struct settings *settings = plan->settings;
  return settings->keep_assembly || settings->listing || settings->cross_reference ||
         settings->print_after || plan->verifies || plan->verify_path;
}

static GBytes *compile_on_trial(void *context, const struct variant_choice *choice,
                                struct diagnostics *diag) {
  struct plan *plan = ((struct job *)context)->plan;
  struct settings *settings = plan->settings;
  settings->keep_assembly = settings->listing = settings->cross_reference = plan->verifies = false;
  settings->print_after = plan->verify_path = NULL;
  plan->diag = *diag;
  GBytes *object = compile(context, choice);
  *diag = plan->diag;
  return object;
}

/* A deadline names a function by its symbol or as in C, perhaps with @loop. */
static void keep_deadlines_apart(const struct plan *plan, LLVMModuleRef program) {
  const GPtrArray *deadlines = plan->placement.deadlines;
  for (unsigned i = 0; deadlines && i < deadlines->len; i++) {
    const char *name = ((const struct timing_limit *)deadlines->pdata[i])->name;
    const char *symbol = arena_printf(plan->arena, "_%.*s", (int)strcspn(name, "@"), name);
    opt_keep_out_of_line(program, symbol);
    opt_keep_out_of_line(program, symbol + 1);
  }
}

GBytes *fit_compile(struct plan *plan, LLVMModuleRef program,
                    const struct translation *translation) {
  struct job job = {plan, program, translation};
  struct fit_request request = {
      .link = &plan->link,
      .functions =
          program ? opt_list_functions(program, plan->arena) : arena_ptr_array(plan->arena),
      .budget_words = plan->budget_words,
      .may_drop_placement = plan->placement.mode == PLACE_DEFAULT,
      .report_path = plan->fit_report_path,
      .compile = compile_on_trial,
      .context = &job,
  };
  if (request.may_drop_placement)
    plan->placement.mode = PLACE_STATIC;
  if (program)
    keep_deadlines_apart(plan, program);
  const struct fit_result *result = fit_choose(&request, &plan->diag, plan->arena);
  if (!result)
    return NULL;
  if (result->drops_placement)
    plan->placement.mode = PLACE_OFF;
  return result->has_messages || has_side_outputs(plan) ? compile(&job, &result->choice)
                                                        : result->object;
}
