/* The meaning of a Code Composer project: which files one configuration builds, with which
 * options, and in which order they are linked.
 *
 * Each source gets the project's options, changed by its own, and then those of the command line.
 * With -o, nothing is written into the project's folder. */
#include "plan.h"

#include "c2xx/number.h"

#include <string.h>

/* Files with a LinkOrder come first; the others follow as listed, and libraries last. */
enum { MAX_LINK_ORDER = 1000000, ORDER_AS_LISTED, ORDER_OF_LIBRARIES };

struct project {
  struct plan *plan;
  const GArray *lines;
  const char *config;
  const char *const *command_words; /* the command line's options for sources */
  bool is_read_only;
};

struct member {
  const struct project_line *line;
  int64_t link_order;
};

/* The next line of `section` that has `key`: after `line`, or the first if that is NULL. */
static const struct project_line *next_line(const struct project *project, const char *section,
                                            const char *key, const struct project_line *line) {
  const struct project_line *first = (const struct project_line *)project->lines->data;
  for (line = line ? line + 1 : first; line < first + project->lines->len; line++)
    if (!g_ascii_strcasecmp(line->key, key) && !g_ascii_strcasecmp(line->section, section))
      return line;
  return NULL;
}

/* A setting of a tool or a file in the chosen configuration. */
static const struct project_line *find_setting(const struct project *project, const char *owner,
                                               const char *key) {
  g_autofree char *section = g_strdup_printf("\"%s\" Settings: \"%s\"", owner, project->config);
  return next_line(project, section, key, NULL);
}

static const char *value_of(const struct project_line *line) {
  return line ? line->value : "";
}

static bool choose_config(struct project *project) {
  struct plan *plan = project->plan;
  g_autoptr(GString) names = g_string_new(NULL);
  for (const struct project_line *line = NULL;
       (line = next_line(project, "Project Settings", "Config", line));) {
    if (!plan->project_config || !g_ascii_strcasecmp(plan->project_config, line->value)) {
      project->config = line->value;
      return true;
    }
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", line->value);
  }
  if (names->len)
    diag_error(&plan->diag, IN_FILE(plan->project_path),
               "there is no configuration '%s'; it has %s", plan->project_config, names->str);
  else
    diag_error(&plan->diag, IN_FILE(plan->project_path), "the project has no configuration");
  return false;
}

static void check_family(const struct project *project) {
  const struct project_line *line = next_line(project, "Project Settings", "CPUFamily", NULL);
  if (line && !g_regex_match_simple("^TMS320[A-Z]*2(XX|[04].X?)$", line->value,
                                    G_REGEX_CASELESS | G_REGEX_RAW, 0))
    diag_error(&project->plan->diag, line->where,
               "the project is for the %s; only the TMS320C2xx and C24x are supported",
               line->value);
}

/* Code Composer can run commands of Windows around a build. We run none. */
static void report_build_steps(const struct project *project) {
  g_autofree char *config = g_strdup_printf("\"%s\"", project->config);
  for (unsigned i = 0; i < project->lines->len; i++) {
    const struct project_line *line = &g_array_index(project->lines, struct project_line, i);
    if (g_str_has_suffix(line->key, "BuildCmd") && strstr(line->section, config))
      plan_report_ignored(project->plan, line->where, line->key, "build steps are not run");
    else if (!g_ascii_strcasecmp(line->section, "Project Dependencies"))
      plan_report_ignored(project->plan, line->where, line->section, "build those projects first");
  }
}

/* Names start from the project's folder, so $(Proj_dir) is ".". Code Composer's own folder is a
 * place on another machine. */
static const char *expand_macros(const struct project *project, const char *text) {
  static const char *const macros[][2] = {{"\\$\\(Proj_dir\\)", "."},
                                          {"\\$\\(Install_dir\\)", "C:"}};
  for (size_t i = 0; i < G_N_ELEMENTS(macros); i++) {
    g_autoptr(GRegex) macro = g_regex_new(macros[i][0], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    text = arena_own(project->plan->arena,
                     g_regex_replace_literal(macro, text, -1, 0, macros[i][1], 0, NULL), g_free);
  }
  return text;
}

static GPtrArray *split_options(const struct project *project, const char *text) {
  GPtrArray *words = string_list_new(project->plan);
  words_split(project->plan, expand_macros(project, text), words);
  return words;
}

/* The words between `opening` and the next '}'. */
static GPtrArray *split_braces(const struct project *project, const char *text,
                               const char *opening) {
  const char *start = strstr(text, opening);
  start = start ? start + strlen(opening) : "";
  return split_options(project, arena_strndup(project->plan->arena, start, strcspn(start, "}")));
}

/* A file's own options are all that it gets, or changes in the form "Compiler" +{-o2} -{-g}. */
static GPtrArray *compiler_options(const struct project *project, const struct project_line *common,
                                   const struct project_line *own) {
  if (own && !strstr(own->value, "+{") && !strstr(own->value, "-{") &&
      !strstr(own->value, "Compiler"))
    return split_options(project, own->value);
  GPtrArray *words = split_options(project, value_of(common));
  const GPtrArray *removed = split_braces(project, value_of(own), "-{");
  for (unsigned i = words->len; i-- > 0;)
    if (g_strv_contains(string_list(removed), words->pdata[i]))
      g_ptr_array_remove_index(words, i);
  g_ptr_array_extend(words, split_braces(project, value_of(own), "+{"), NULL, NULL);
  return words;
}

/* Of a file, or with NULL of the project. */
static struct settings *settings_of(const struct project *project, const char *file) {
  struct plan *plan = project->plan;
  const struct project_line *common = find_setting(project, "Compiler", "Options");
  const struct project_line *own = file ? find_setting(project, file, "Options") : NULL;
  if (file && !own)
    return plan->settings;
  struct settings *settings = settings_new(plan);
  ti_settings_set_defaults(settings);
  if (own || common) {
    GPtrArray *words = string_list_new(plan);
    words_expand(plan, "-@", string_list(compiler_options(project, common, own)), words);
    ti_options_parse(plan, settings, (own ? own : common)->where, string_list(words));
  }
  settings->keep_object = !project->is_read_only;
  if (project->is_read_only) {
    settings->keep_assembly = settings->listing = settings->cross_reference = false;
    settings->assembly_folder = settings->object_folder = NULL;
  } else {
    if (!settings->object_folder)
      settings->object_folder = plan->link.base_folder;
    if (!settings->assembly_folder)
      settings->assembly_folder = settings->object_folder;
  }
  cc_options_parse(plan, settings, project->command_words);
  return settings;
}

/* Removes the option `name` and returns the place that its value means, or NULL. */
static const char *take_output_option(struct plan *plan, GPtrArray *words, const char *name) {
  const char *value = NULL;
  for (unsigned i = 0; i < words->len;) {
    if (g_ascii_strncasecmp(words->pdata[i], name, strlen(name)) != 0) {
      i++;
      continue;
    }
    value = (const char *)g_ptr_array_remove_index(words, i) + strlen(name);
    if (!*value && i < words->len)
      value = g_ptr_array_remove_index(words, i);
  }
  return value && *value ? path_to_create(plan, value) : NULL;
}

static void make_folder_of(struct plan *plan, const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  output_make_folder(plan, folder);
}

static void read_final_options(const struct project *project, bool is_library) {
  struct plan *plan = project->plan;
  const char *tool = is_library ? "Archiver" : "Linker";
  GPtrArray *words = split_options(project, value_of(find_setting(project, tool, "Options")));
  const char *output = take_output_option(plan, words, "-o");
  const char *map = take_output_option(plan, words, "-m");
  if (!project->is_read_only) {
    plan->output_path =
        output ? output
               : path_with_extension(plan, plan->project_path, is_library ? ".lib" : ".out");
    make_folder_of(plan, plan->output_path);
    if (map && !plan->link.map_path)
      make_folder_of(plan, plan->link.map_path = map);
  }
  for (unsigned i = 0; i < words->len; i++)
    plan_add_input(plan, INPUT_LINKER_ARGUMENT, words->pdata[i], plan->settings);
}

static int compare_members(const void *a, const void *b) {
  const struct member *first = a, *second = b;
  if (first->link_order != second->link_order)
    return first->link_order < second->link_order ? -1 : 1;
  return first->line < second->line ? -1 : 1;
}

/* Headers are listed for the editor's sake, and so are scripts and notes. */
static bool is_built(const struct project *project, const char *name) {
  return g_ascii_strcasecmp(value_of(find_setting(project, name, "ExcludeFromBuild")), "true") &&
         g_regex_match_simple("^\\.(c|asm|s\\d*|obj|o\\d*|lib|l\\d+|a|cmd)$", file_extension(name),
                              G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static int64_t link_order_of(const struct project *project, const char *name) {
  const struct project_line *line = find_setting(project, name, "LinkOrder");
  bool is_library = !g_ascii_strcasecmp(file_extension(name), ".lib");
  int64_t order = is_library ? ORDER_OF_LIBRARIES : ORDER_AS_LISTED;
  if (line && !number_parse(line->value, 0, MAX_LINK_ORDER, &order))
    diag_warning(&project->plan->diag, line->where, "a LinkOrder that is no number is ignored");
  return order;
}

static GArray *list_members(const struct project *project) {
  GArray *members = arena_array(project->plan->arena, sizeof(struct member));
  for (const struct project_line *line = NULL;
       (line = next_line(project, "Source Files", "Source", line));)
    if (is_built(project, line->value))
      g_array_append_val(members, ((struct member){line, link_order_of(project, line->value)}));
  g_array_sort(members, compare_members);
  return members;
}

/* The linker looks for its own files, in more places. */
static void add_member(const struct project *project, const struct project_line *line) {
  struct plan *plan = project->plan;
  const char *name = expand_macros(project, line->value);
  const struct input *input =
      plan_add_input(plan, INPUT_BY_EXTENSION, name, settings_of(project, line->value));
  if (input_is_source(input) && !path_find(plan, name))
    diag_error(&plan->diag, line->where, "cannot find the source '%s'", line->value);
}

static void add_members(const struct project *project) {
  struct plan *plan = project->plan;
  const GArray *members = list_members(project);
  if (!members->len)
    diag_error(&plan->diag, IN_FILE(plan->project_path), "the project lists no files to build");
  for (unsigned i = 0; i < members->len; i++)
    add_member(project, g_array_index(members, struct member, i).line);
}

static const GArray *read_lines(struct plan *plan) {
  const char *found = path_find(plan, plan->project_path);
  if (found)
    plan->project_path = found;
  const char *text =
      arena_own(plan->arena, file_read_text(&plan->diag, NOWHERE, plan->project_path), g_free);
  return text ? project_file_parse(plan->arena, &plan->diag, plan->project_path, text) : NULL;
}

/* Files of the command line join the project's, but their names start from the current folder. */
static void add_command_inputs(struct plan *plan, const GPtrArray *inputs) {
  FOR_EACH (struct input, input, inputs) {
    input->settings = plan->settings;
    if (input->kind == INPUT_LINKER_FILE)
      input->name = arena_own(plan->arena, g_canonicalize_filename(input->name, NULL), g_free);
    g_ptr_array_add(plan->inputs, input);
  }
}

void project_load(struct plan *plan) {
  struct project project = {
      .plan = plan,
      .lines = read_lines(plan),
      .command_words = string_list(plan->settings_words),
      .is_read_only = plan->output_path || plan->stage < STAGE_LIBRARY,
  };
  if (!project.lines || !choose_config(&project))
    return;
  check_family(&project);
  report_build_steps(&project);
  bool is_library = !g_ascii_strcasecmp(
      value_of(next_line(&project, "Project Settings", "ProjectType", NULL)), "Library");
  if (is_library)
    plan->stage = MIN(plan->stage, STAGE_LIBRARY);

  const GPtrArray *command_inputs = plan->inputs;
  plan->inputs = arena_ptr_array(plan->arena);
  plan->has_dos_names = true;
  if (strchr(plan->project_path, '/'))
    plan->link.base_folder = arena_own(plan->arena, g_path_get_dirname(plan->project_path), g_free);
  plan->settings = settings_of(&project, NULL);
  read_final_options(&project, is_library);
  add_members(&project);
  add_command_inputs(plan, command_inputs);
}
