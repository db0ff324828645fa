/* The command-line options of placement and timing, shared by the compiler driver and the linker.
 */
#include "c2xx/place.h"

#include "c2xx/device.h"
#include "c2xx/number.h"

const char place_options_help[] =
    "  --spm=off|static|overlay  move hot code and data to fast RAM (static at -O4, else off)\n"
    "  --profile-use=FILE        take counts from c2xx-sim --profile=FILE; several add up\n"
    "  --spm-goal=cycles|energy|wcet  what to save (cycles); wcet lowers worst-case bounds\n"
    "  --spm-size=WORDS          use at most this much fast RAM\n"
    "  --spm-split=on|off        let the hot parts of a function move without the rest (on)\n"
    "  --spm-pin=NAME[@MEMORY],...  put these objects in fast RAM\n"
    "  --spm-exclude=NAME,...    leave these objects where they are; * and ? match\n"
    "  --spm-report=FILE         explain the placement: FILE.json, FILE.html, or else text\n"
    "  --spm-lp=FILE             write the model in lp_solve's LP format\n"
    "  --spm-method=ilp|greedy|first-fit  how to choose (ilp)\n"
    "\nWorst-case timing:\n"
    "  --timing-report=FILE      the bounds and worst paths: FILE.json, FILE.html, or else text\n"
    "  --deadline=NAME:CYCLES,...  fail unless the function's bound is within that\n"
    "  --period=NAME:CYCLES,...  the least time between a handler's requests\n"
    "  --loop-bounds=FILE        bounds for loops in code that cannot be edited\n";

/* The index of `value` among `choices`, which are separated by bars; 0 after an error. */
static unsigned parse_choice(struct diagnostics *diag, const char *name, const char *value,
                             const char *choices) {
  g_auto(GStrv) words = g_strsplit(choices, "|", -1);
  for (unsigned i = 0; words[i]; i++)
    if (g_ascii_strcasecmp(words[i], value) == 0)
      return i;
  diag_error(diag, NOWHERE, "%s takes %s, not '%s'", name, choices, value);
  return 0;
}

static void parse_size(struct place_options *options, struct diagnostics *diag, const char *value) {
  int64_t words = 0;
  if (!number_parse(value, 0, ISA_SPACE_WORDS, &words))
    diag_error(diag, NOWHERE, "--spm-size takes a number of words from 0 to %d, not '%s'",
               ISA_SPACE_WORDS, value);
  options->has_size_limit = true;
  options->size_limit_words = words;
}

static void append(GPtrArray **list, const char *text) {
  if (!*list)
    *list = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(*list, g_strdup(text));
}

static void append_each(GPtrArray **list, const char *names) {
  g_auto(GStrv) parts = g_strsplit(names, ",", -1);
  for (char **part = parts; *part; part++)
    if (*g_strstrip(*part))
      append(list, *part);
}

static void free_limit(gpointer limit) {
  g_free(((struct timing_limit *)limit)->name);
  g_free(limit);
}

static void append_limits(GPtrArray **list, struct diagnostics *diag, const char *option,
                          const char *value) {
  g_auto(GStrv) parts = g_strsplit(value, ",", -1);
  if (!*list)
    *list = g_ptr_array_new_with_free_func(free_limit);
  for (char **part = parts; *part; part++) {
    const char *colon = strrchr(*part, ':');
    int64_t cycles = 0;
    if (!colon || colon == *part || !number_parse(colon + 1, 1, INT64_MAX, &cycles)) {
      diag_error(diag, NOWHERE, "%s takes NAME:CYCLES, not '%s'", option, *part);
      continue;
    }
    struct timing_limit limit = {g_strndup(*part, colon - *part), cycles};
    g_ptr_array_add(*list, g_memdup2(&limit, sizeof limit));
  }
}

static bool take_value(struct place_options *options, struct diagnostics *diag, const char *name,
                       const char *value) {
  if (g_str_equal(name, "--spm"))
    options->mode = PLACE_OFF + parse_choice(diag, name, value, "off|static|overlay");
  else if (g_str_equal(name, "--spm-goal"))
    options->goal = parse_choice(diag, name, value, "cycles|energy|wcet");
  else if (g_str_equal(name, "--spm-method"))
    options->method = parse_choice(diag, name, value, "ilp|greedy|first-fit");
  else if (g_str_equal(name, "--spm-split"))
    options->keeps_functions_whole = parse_choice(diag, name, value, "on|off");
  else if (g_str_equal(name, "--spm-size"))
    parse_size(options, diag, value);
  else if (g_str_equal(name, "--spm-pin"))
    append_each(&options->pins, value);
  else if (g_str_equal(name, "--spm-exclude"))
    append_each(&options->excludes, value);
  else if (g_str_equal(name, "--spm-report"))
    append(&options->reports, value);
  else if (g_str_equal(name, "--profile-use"))
    append(&options->profiles, value);
  else if (g_str_equal(name, "--timing-report"))
    append(&options->timing_reports, value);
  else if (g_str_equal(name, "--loop-bounds"))
    append(&options->loop_bound_files, value);
  else if (g_str_equal(name, "--deadline"))
    append_limits(&options->deadlines, diag, name, value);
  else if (g_str_equal(name, "--period"))
    append_limits(&options->periods, diag, name, value);
  else if (g_str_equal(name, "--spm-lp")) {
    g_free(options->model_path);
    options->model_path = g_strdup(value);
  } else
    return false;
  return true;
}

bool place_options_parse(struct place_options *options, struct diagnostics *diag,
                         const char *argument) {
  g_auto(GStrv) parts = g_strsplit(argument, "=", 2);
  static const char *const others[] = {"--profile-use", "--timing-report", "--loop-bounds",
                                       "--deadline",    "--period",        NULL};
  if (!parts[0] || !(g_str_has_prefix(parts[0], "--spm") || g_strv_contains(others, parts[0])))
    return false;
  if (parts[1] && *parts[1])
    return take_value(options, diag, parts[0], parts[1]);
  diag_error(diag, NOWHERE, "%s needs a value, as in %s=VALUE", parts[0], parts[0]);
  return true;
}

void place_options_clear(struct place_options *options) {
  g_clear_pointer(&options->profiles, g_ptr_array_unref);
  g_clear_pointer(&options->reports, g_ptr_array_unref);
  g_clear_pointer(&options->pins, g_ptr_array_unref);
  g_clear_pointer(&options->excludes, g_ptr_array_unref);
  g_clear_pointer(&options->timing_reports, g_ptr_array_unref);
  g_clear_pointer(&options->loop_bound_files, g_ptr_array_unref);
  g_clear_pointer(&options->deadlines, g_ptr_array_unref);
  g_clear_pointer(&options->periods, g_ptr_array_unref);
  g_clear_pointer(&options->model_path, g_free);
}
