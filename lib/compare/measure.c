/* One measurement: c2xx-cc builds the program in a scratch folder and c2xx-sim runs it there, as
 * the user would, and their reports give the figures. */
#include "comparison.h"

#include "c2xx/command.h"
#include "c2xx/files.h"
#include "c2xx/outlined.h"
#include "c2xx/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct measurement {
  struct arena *arena;
  struct diagnostics *diag;
  const struct recipe *recipe;
  struct run *run;
  const char *folder, *image, *stats;
};

static GStrvBuilder *new_command(const char *name) {
  GStrvBuilder *command = g_strv_builder_new();
  g_autofree char *path = command_sibling_path(name);
  g_strv_builder_add(command, path);
  return command;
}

static void redirect_output(void *file) {
  dup2(*(int *)file, STDOUT_FILENO);
}

/* Waits for the command, whose standard output goes to `path`. With `messages`, its standard error
 * goes there, and else to ours. */
static bool spawn_into(char **arguments, const char *path, char **messages, int *wait_status,
                       GError **error) {
  int file = g_creat(path, S_IRUSR | S_IWUSR);
  if (file < 0) {
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, g_strerror(errno));
    return false;
  }
  bool has_run = g_spawn_sync(NULL, arguments, NULL, G_SPAWN_DEFAULT, redirect_output, &file, NULL,
                              messages, wait_status, error);
  g_close(file, NULL);
  return has_run;
}

/* Returns the exit status. The command's output passes
 * through a file, since it may hold NULs, and is not set if the command could not be run. */
static int run_command(const struct measurement *measurement, GStrvBuilder *command,
                       GString **output, char **messages) {
  g_auto(GStrv) arguments = g_strv_builder_end(command);
  g_autoptr(GError) error = NULL;
  g_autofree char *path = g_build_filename(measurement->folder, "output", NULL), *bytes = NULL;
  gsize size_bytes;
  int status = 0;
  if (!spawn_into(arguments, path, messages, &status, &error) ||
      !g_file_get_contents(path, &bytes, &size_bytes, &error)) {
    diag_error(measurement->diag, NOWHERE, "cannot run '%s': %s", arguments[0], error->message);
    return EXIT_BAD_INPUT;
  }
  *output = g_string_new_len(bytes, (gssize)size_bytes);
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_INTERNAL_ERROR;
}

/* The first of the compiler's errors that says so, or NULL. */
static const char *find_misfit(struct arena *arena, const char *messages) {
  g_autoptr(GRegex) pattern = g_regex_new("error: (.* does not fit in .*)", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pattern, messages, 0, &match))
    return NULL;
  g_autofree char *message = g_match_info_fetch(match, 1);
  return arena_own(arena, g_utf8_make_valid(message, -1), g_free);
}

/* They come after any report. */
static bool read_sizes(const GString *output, double *figures) {
  const char *totals = g_strrstr(output->str, "program: ");
  double stack_words, heap_words;
  if (!totals ||
      sscanf(totals, "program: %lf words data: %lf words, of which stack %lf and heap %lf",
             &figures[METRIC_WORDS], &figures[METRIC_DATA_WORDS], &stack_words, &heap_words) != 4)
    return false;
  figures[METRIC_STATIC_WORDS] = figures[METRIC_DATA_WORDS] - stack_words - heap_words;
  return true;
}

static int build(const struct measurement *measurement, bool shows_warnings) {
  struct run *run = measurement->run;
  g_auto(GStrv) setting = NULL;
  if (!g_shell_parse_argv(run->setting, NULL, &setting, NULL)) {
    diag_error(measurement->diag, NOWHERE, "the setting '%s' is empty or has an open quote",
               run->setting);
    return EXIT_BAD_INPUT;
  }
  g_autoptr(GStrvBuilder) command = new_command("c2xx-cc");
  g_strv_builder_addv(command, (const char **)measurement->recipe->compiler_arguments);
  g_strv_builder_addv(command, (const char **)setting);
  g_strv_builder_add_many(command, "--print-size", "-o", measurement->image,
                          shows_warnings ? NULL : "-w", NULL);
  if (measurement->recipe->wants_assembly)
    g_strv_builder_add_many(command, "--keep-asm", "--interleave", "--asm-folder",
                            measurement->folder, NULL);
  g_autoptr(GString) sizes = NULL;
  g_autofree char *messages = NULL;
  int status = run_command(measurement, command, &sizes, &messages);
  if (!sizes)
    return status;
  run->misfit = status == EXIT_BAD_INPUT ? find_misfit(measurement->arena, messages) : NULL;
  if (run->misfit)
    return 0;
  fputs(messages, stderr);
  if (!status && read_sizes(sizes, run->figures))
    return 0;
  diag_error(measurement->diag, NOWHERE, "no image was built at %s", run->setting);
  return status ? status : EXIT_BAD_INPUT;
}

/* By its name in C. Functions of one name, static in several files, count as one. */
static struct function *function_named(const struct measurement *measurement, const char *name) {
  GHashTable *functions = measurement->run->functions;
  name += *name == '_';
  if (!g_hash_table_contains(functions, name))
    g_hash_table_insert(functions, arena_strdup(measurement->arena, name),
                        ARENA_NEW(measurement->arena, struct function));
  return g_hash_table_lookup(functions, name);
}

static double number_at(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

/* Outlined code keeps its words, all under one name, and its callers get the rest. */
static void read_function(const struct measurement *measurement, const json_t *entry) {
  const char *name = json_string_value(json_object_get(entry, "name"));
  bool is_outlined = g_str_has_prefix(name, OUTLINED_PREFIX);
  double *figures = function_named(measurement, is_outlined ? "(outlined code)" : name)->figures;
  figures[METRIC_WORDS] += number_at(entry, "words");
  if (is_outlined)
    return;
  double cycles = number_at(entry, "cycles") + number_at(entry, "outlined_cycles");
  figures[METRIC_CYCLES] += cycles;
  figures[METRIC_BUSY_CYCLES] += cycles - number_at(entry, "idle_cycles");
  figures[METRIC_ENERGY] += number_at(entry, "energy_nj") + number_at(entry, "outlined_energy_nj");
}

static void read_stats(const struct measurement *measurement, const json_t *stats) {
  double *figures = measurement->run->figures;
  figures[METRIC_CYCLES] = number_at(stats, "cycles");
  figures[METRIC_ENERGY] = number_at(stats, "energy_nj");
  figures[METRIC_INSTRUCTIONS] = number_at(stats, "instructions");
  figures[METRIC_BUSY_CYCLES] = figures[METRIC_CYCLES] - number_at(stats, "idle_cycles");
  size_t i;
  const json_t *entry;
  json_array_foreach (json_object_get(stats, "functions"), i, entry)
    read_function(measurement, entry);
}

static int simulate(const struct measurement *measurement) {
  static const char *const good_endings[] = {"exit", "max-cycles", "stimulus", NULL};
  struct run *run = measurement->run;
  g_autoptr(GStrvBuilder) command = new_command("c2xx-sim");
  g_strv_builder_addv(command, (const char **)measurement->recipe->simulator_arguments);
  g_strv_builder_add_many(command, "--stats", measurement->stats, measurement->image, NULL);
  g_autoptr(GString) output = NULL;
  run->exit_status = run_command(measurement, command, &output, NULL);
  json_t *stats = json_load_file(measurement->stats, 0, NULL);
  const char *ending = json_string_value(json_object_get(stats, "ended_by"));
  run->reached_limit = !g_strcmp0(ending, "max-cycles");
  bool has_run = output && ending && g_strv_contains(good_endings, ending);
  if (has_run) {
    read_stats(measurement, stats);
    char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, output->str, (gssize)output->len);
    run->output_checksum = arena_own(measurement->arena, checksum, g_free);
  } else {
    diag_error(measurement->diag, NOWHERE, "the run failed at %s", run->setting);
  }
  json_decref(stats);
  return has_run ? 0 : EXIT_BAD_INPUT;
}

/* The compiler gives each function a section of its own, BASE:NAME, and variables come last. */
static void read_assembly(const struct measurement *measurement, const char *path) {
  static const char pattern[] = "^\\t\\.sect\\t\"[^\":]*:_?([^\"]*)\"\\n(?:\\t\\.clink\\n)?((?:(?!"
                                "\\S*\\t\\.(u?sect|note)\\t).*\\n)*+)";
  g_autofree char *text = file_read_text(measurement->diag, NOWHERE, path);
  g_autoptr(GRegex) section = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match(section, text ? text : "", 0, &match);
  for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1), *code = g_match_info_fetch(match, 2);
    g_autofree char *valid_code = g_utf8_make_valid(code, -1);
    struct function *function = g_hash_table_lookup(measurement->run->functions, name);
    if (function)
      function->assembly = arena_printf(measurement->arena, "%s%s",
                                        function->assembly ? function->assembly : "", valid_code);
  }
}

static GPtrArray *list_files(const struct measurement *measurement) {
  GPtrArray *paths = arena_ptr_array(measurement->arena);
  g_autoptr(GDir) entries = g_dir_open(measurement->folder, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));)
    g_ptr_array_add(paths, arena_printf(measurement->arena, "%s/%s", measurement->folder, name));
  text_sort(paths);
  return paths;
}

int measure_run(struct arena *arena, struct diagnostics *diag, const struct recipe *recipe,
                bool shows_warnings, struct run *run) {
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp("c2xx-compare-XXXXXX", &error);
  if (!folder) {
    diag_error(diag, NOWHERE, "%s", error->message);
    return EXIT_BAD_INPUT;
  }
  struct measurement measurement = {
      .arena = arena,
      .diag = diag,
      .recipe = recipe,
      .run = run,
      .folder = folder,
      .image = arena_printf(arena, "%s/whole-program.out", folder),
      .stats = arena_printf(arena, "%s/stats.json", folder),
  };
  run->functions = arena_table(arena, g_str_hash, g_str_equal);
  int status = build(&measurement, shows_warnings);
  if (!status && !run->misfit)
    status = simulate(&measurement);

  const GPtrArray *paths = list_files(&measurement);
  for (unsigned i = 0; i < paths->len; i++) {
    if (!status && g_str_has_suffix(paths->pdata[i], ".asm"))
      read_assembly(&measurement, paths->pdata[i]);
    g_remove(paths->pdata[i]);
  }
  g_rmdir(folder);
  return status;
}
