/* The commands c2xx-cc and dspcl: read the arguments into a plan, then answer or build. */
#include "plan.h"

#include "c2xx/command.h"
#include "c2xx/driver.h"
#include "c2xx/front.h"

struct manual {
  const char *usage;
  void (*describe_options)(GString *out);
  const char *examples;
};

static const struct manual cc_manual = {
    "Usage: c2xx-cc [OPTIONS] FILES [-o OUTPUT]\n"
    "Compiles C (.c) and assembly (.asm) for the TMS320C2xx, and links them with objects (.obj),\n"
    "libraries (.lib), command files (.cmd) and the runtime. @FILE reads options from a file.\n",
    cc_options_describe,
    "  c2xx-cc hello.c -o hello.out && c2xx-sim hello.out\n"
    "  c2xx-cc -O4 -Ospace main.c adc.c vectors.asm board.cmd --map=fw.map -o fw.out\n"
    "  c2xx-cc -S --interleave filter.c -o -\n"
    "  c2xx-cc --project motor.pjt --config Release -o motor.out\n",
};

static const struct manual ti_manual = {
    "Usage: dspcl [OPTIONS] FILES [-z LINKER_OPTIONS_AND_FILES]\n"
    "Compiles, assembles and links with the options of TI's compiler shell, under --legacy.\n"
    "Reads C_OPTION, C_DIR and A_DIR. The long options of c2xx-cc work too, as --NAME=VALUE.\n",
    ti_options_describe,
    "  dspcl -v2xx -o2 -iinclude -k main\n"
    "  dspcl -v2xx -g -frDebug main.c vectors.asm -z -c board.cmd -l rts2xx.lib -o fw.out\n",
};

static void print_answer(const struct plan *plan, const struct manual *manual) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (plan->wants_help) {
    g_string_append(text, manual->usage);
    manual->describe_options(text);
    g_string_append_printf(text, "\nExamples:\n%s", manual->examples);
  } else if (plan->wants_warning_list) {
    front_describe_warnings(text);
  } else {
    g_string_append_printf(text, "%s (c2xx) %s\n", g_get_prgname(), command_version());
  }
  fputs(text->str, stdout);
}

static int finish(struct plan *plan, const struct manual *manual) {
  if (plan->is_verbose)
    fprintf(stderr, "%s (c2xx) version %s\n", g_get_prgname(), command_version());
  if (plan->wants_help || plan->wants_warning_list || plan->wants_version) {
    print_answer(plan, manual);
  } else if (!plan->is_verbose || plan->inputs->len || plan->project_path) {
    if (plan->project_config && !plan->project_path)
      diag_error(&plan->diag, NOWHERE, "--config needs --project");
    fit_settle_options(plan);
    if (plan->project_path && !plan_has_failed(plan))
      project_load(plan);
    if (!plan_has_failed(plan))
      build_run(plan);
  }
  int status = plan_has_failed(plan) ? EXIT_BAD_INPUT : 0;
  plan_free(plan);
  return status;
}

int driver_command(int argc, char **argv) {
  struct plan *plan = plan_new();
  GPtrArray *words = string_list_new(plan);
  words_expand(plan, "@", (const char *const *)argv + (argc > 0), words);
  cc_options_parse(plan, plan->settings, string_list(words));
  return finish(plan, &cc_manual);
}

int driver_ti_command(int argc, char **argv) {
  struct plan *plan = plan_new();
  plan->wants_help = argc <= 1;
  ti_options_parse_command(plan, (const char *const *)argv + (argc > 0));
  return finish(plan, &ti_manual);
}
