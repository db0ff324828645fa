/* The command c2xx-compare. It takes its own options out, and leaves the rest for c2xx-cc. */
#include "comparison.h"

#include "c2xx/command.h"
#include "c2xx/compare.h"
#include "c2xx/files.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
  DEFAULT_MAX_CYCLES = 400000000,
  DEFAULT_FUNCTIONS = 20,
  DEFAULT_FITS = 3,
  MAX_FITS = 32,
  NOT_GIVEN = INT_MIN
};

struct options {
  char **settings, **simulator_arguments;
  char *json_path, *html_path;
  gint64 max_cycles;
  int max_functions, fit_count;
  gboolean all_levels, shows_progress, wants_help, wants_version;
};

static const char summary[] =
    "Builds a program at several settings, runs each in the simulator, and shows words, cycles\n"
    "and energy side by side. By default it compares -Otime with -Ospace: at the level given, or\n"
    "else at -O2 and -O4. With -O4 it also tries --fit, for sizes in between. Any other option, "
    "and\n"
    "the files, go to c2xx-cc.";

static const char examples[] =
    "Examples:\n"
    "  c2xx-compare filter.c\n"
    "  c2xx-compare --all-levels --html=report.html main.c fft.c\n"
    "  c2xx-compare --device=ezdsp2407 --setting=-O3 --setting='-O3 --spm=static' main.c\n"
    "  c2xx-compare --project motor.pjt --max-cycles=40000000 --json=-\n";

static bool names_level(char **arguments) {
  for (; *arguments; arguments++)
    if (g_regex_match_simple("^-O[0-4]$", *arguments, G_REGEX_RAW, 0))
      return true;
  return false;
}

static const char *const *choose_settings(const struct options *options, char **arguments) {
  static const char *const goals[] = {"-Otime", "-Ospace", NULL};
  static const char *const usual[] = {"-O2 -Otime", "-O2 -Ospace", "-O4 -Otime", "-O4 -Ospace",
                                      NULL};
  static const char *const all[] = {"-O0",         "-O1",         "-O2 -Otime",
                                    "-O2 -Ospace", "-O3 -Otime",  "-O3 -Ospace",
                                    "-O4 -Otime",  "-O4 -Ospace", NULL};
  if (options->settings)
    return (const char *const *)options->settings;
  return options->all_levels ? all : names_level(arguments) ? goals : usual;
}

static unsigned choose_fit_count(const struct options *options, char **arguments) {
  if (options->fit_count != NOT_GIVEN)
    return options->fit_count;
  bool has_whole_program = options->all_levels || !names_level(arguments) ||
                           g_strv_contains((const char *const *)arguments, "-O4");
  return has_whole_program && !options->settings ? DEFAULT_FITS : 0;
}

static int measure_all(struct comparison *comparison, struct diagnostics *diag,
                       const struct options *options, char **arguments) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, arena_printf(comparison->arena, "--max-cycles=%" G_GINT64_FORMAT,
                                           options->max_cycles));
  if (options->simulator_arguments)
    g_strv_builder_addv(builder, (const char **)options->simulator_arguments);
  g_auto(GStrv) simulator_arguments = g_strv_builder_end(builder);
  struct series series = {
      .recipe = {(const char *const *)arguments, (const char *const *)simulator_arguments,
                 .wants_assembly = options->html_path},
      .settings = choose_settings(options, arguments),
      .fit_count = choose_fit_count(options, arguments),
      .shows_progress = options->shows_progress || isatty(STDERR_FILENO),
  };
  return series_measure(&series, comparison, diag);
}

static void write_report(const struct comparison *comparison, struct diagnostics *diag,
                         const char *path, void (*append)(GString *, const struct comparison *)) {
  if (!path)
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  append(text, comparison);
  file_write(diag, path, text->str, text->len);
}

static void present(struct comparison *comparison, struct diagnostics *diag,
                    const struct options *options) {
  comparison_summarize(comparison);
  write_report(comparison, diag, options->json_path, comparison_append_json);
  write_report(comparison, diag, options->html_path, comparison_append_page);
  if (!g_strcmp0(options->json_path, "-") || !g_strcmp0(options->html_path, "-"))
    return;
  g_autoptr(GString) table = g_string_new(NULL);
  comparison_append_table(table, comparison, options->max_functions);
  file_write(diag, "-", table->str, table->len);
}

static void check_report(struct diagnostics *diag, const char *path, char **arguments) {
  for (; path && *arguments; arguments++)
    if (file_is_same(path, *arguments))
      diag_error(diag, NOWHERE, "'%s' is an input, and would be overwritten", path);
}

static int compare(struct diagnostics *diag, const struct options *options, char **arguments) {
  if (!*arguments)
    diag_error(diag, NOWHERE, "no input files (--help shows how to call it)");
  if (options->max_cycles <= 0 || options->max_functions < 0)
    diag_error(diag, NOWHERE, "--max-cycles must be above 0, and --functions at least 0");
  if (options->fit_count != NOT_GIVEN && (options->fit_count < 0 || options->fit_count > MAX_FITS))
    diag_error(diag, NOWHERE, "--fits takes a number up to %d", MAX_FITS);
  check_report(diag, options->json_path, arguments);
  check_report(diag, options->html_path, arguments);
  if (diag->errors)
    return EXIT_BAD_INPUT;
  struct comparison comparison = {.arena = arena_new()};
  g_autofree char *title = g_strjoinv(" ", arguments);
  comparison.title = arena_own(comparison.arena, g_utf8_make_valid(title, -1), g_free);
  int status = measure_all(&comparison, diag, options, arguments);
  if (!status)
    present(&comparison, diag, options);
  arena_free(comparison.arena);
  return status ? status : diag->errors ? EXIT_BAD_INPUT : 0;
}

static GOptionContext *describe_options(struct options *options) {
  const GOptionEntry entries[] = {
      {"setting", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->settings,
       "Options of c2xx-cc that make one column; give it for each", "OPTIONS"},
      {"all-levels", 0, 0, G_OPTION_ARG_NONE, &options->all_levels, "Compare -O0 to -O4", NULL},
      {"fits", 0, 0, G_OPTION_ARG_INT, &options->fit_count,
       "How many sizes to try --fit for (default: 3 with -O4, else 0)", "N"},
      {"progress", 0, 0, G_OPTION_ARG_NONE, &options->shows_progress,
       "Name each build on standard error, as is done on a terminal", NULL},
      {"json", 0, 0, G_OPTION_ARG_FILENAME, &options->json_path,
       "Write the figures as JSON; - is standard output", "FILE"},
      {"html", 0, 0, G_OPTION_ARG_FILENAME, &options->html_path,
       "Write a page with a plot and the assembly side by side", "FILE"},
      {"functions", 0, 0, G_OPTION_ARG_INT, &options->max_functions,
       "How many functions the table shows (default: 20)", "N"},
      {"max-cycles", 0, 0, G_OPTION_ARG_INT64, &options->max_cycles,
       "Stop each run there (default: 400000000)", "N"},
      {"sim", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->simulator_arguments,
       "Pass an option to c2xx-sim", "OPTION"},
      {"help", 0, 0, G_OPTION_ARG_NONE, &options->wants_help, "Print this text", NULL},
      {"version", 0, 0, G_OPTION_ARG_NONE, &options->wants_version, "Print the version", NULL},
      G_OPTION_ENTRY_NULL,
  };
  GOptionContext *context = g_option_context_new("FILES");
  g_option_context_set_summary(context, summary);
  g_option_context_set_description(context, examples);
  g_option_context_add_main_entries(context, entries, NULL);
  g_option_context_set_ignore_unknown_options(context, TRUE);
  /* GLib's own help would answer to the 'h' in -Iheaders. */
  g_option_context_set_help_enabled(context, FALSE);
  return context;
}

int compare_command(int argc, char **argv) {
  struct diagnostics diag = {0};
  struct options options = {
      .max_cycles = DEFAULT_MAX_CYCLES, .max_functions = DEFAULT_FUNCTIONS, .fit_count = NOT_GIVEN};
  g_autoptr(GOptionContext) context = describe_options(&options);
  g_autoptr(GError) error = NULL;
  int status = 0;
  if (!g_option_context_parse(context, &argc, &argv, &error)) {
    diag_error(&diag, NOWHERE, "%s", error->message);
    status = EXIT_BAD_INPUT;
  } else if (options.wants_help || !g_strcmp0(argv[1], "-h")) {
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    fputs(help, stdout);
  } else if (options.wants_version) {
    printf("%s (c2xx) %s\n", g_get_prgname(), command_version());
  } else {
    status = compare(&diag, &options, argv + 1);
  }
  g_strfreev(options.settings);
  g_strfreev(options.simulator_arguments);
  g_free(options.json_path);
  g_free(options.html_path);
  return status;
}
