/* The options of TI's compiler shell, translated into those of c2xx-cc.
 *
 * TI's options ignore letter case, and those without a value may be run together: -gks is -g -k -s,
 * and -pkw2 is -pk -pw2. All that follows -z is for the linker. Only the options that appear in
 * real projects could be checked; the others are from memory of TI's compiler guide. */
#include "plan.h"

#include <string.h>

struct ti_parser;

struct ti_option {
  const char *name; /* without the '-' */
  enum { TI_FLAG, TI_VALUE, TI_PATH, TI_OUTPUT_FOLDER } form;
  /* c2xx-cc's options, to which any value is appended; "" if we always behave so. */
  const char *ours;
  void (*apply)(struct ti_parser *parser, const char *value); /* or what they cannot say */
  const char *help; /* with neither of the two: why it is ignored */
};

struct ti_parser {
  struct plan *plan;
  struct settings *settings;
  struct location where;
  bool links, never_links;
};

static void apply_ours(struct ti_parser *parser, const char *ours, const char *value) {
  GPtrArray *words = string_list_new(parser->plan);
  words_split(parser->plan, ours, words);
  if (value)
    g_ptr_array_add(words, (char *)value);
  cc_options_parse(parser->plan, parser->settings, string_list(words));
}

static void never_link(struct ti_parser *parser, const char *value) {
  (void)value;
  parser->never_links = true;
}

static void preprocess_only(struct ti_parser *parser, const char *value) {
  (void)value;
  parser->plan->stage = STAGE_PREPROCESS;
  parser->plan->preprocessed_extension = ".pp";
}

static void check_processor(struct ti_parser *parser, const char *value) {
  if (g_ascii_strcasecmp(value, "2xx") != 0 && g_ascii_strcasecmp(value, "24x") != 0)
    diag_error(&parser->plan->diag, parser->where,
               "-v%s asks for another processor; only -v2xx is supported", value);
}

static const char *as_extension(struct ti_parser *parser, const char *value) {
  return arena_printf(parser->plan->arena, ".%s", value + (*value == '.'));
}

static void set_assembly_extension(struct ti_parser *parser, const char *value) {
  parser->plan->assembly_extension = as_extension(parser, value);
}

static void set_object_extension(struct ti_parser *parser, const char *value) {
  parser->plan->object_extension = as_extension(parser, value);
}

static void add_c(struct ti_parser *parser, const char *value) {
  plan_add_input(parser->plan, INPUT_C, value, parser->settings);
}

static void add_assembly(struct ti_parser *parser, const char *value) {
  plan_add_input(parser->plan, INPUT_ASSEMBLY, value, parser->settings);
}

static void add_object(struct ti_parser *parser, const char *value) {
  plan_add_input(parser->plan, INPUT_LINKER_FILE, value, parser->settings);
}

static const char no_such_file[] = "no such file is written";
static const char library_rule[] = "a program may always redefine library functions";
static const char unit_rule[] = "what other files use is worked out at the link";

/* clang-format off */
static const struct ti_option options[] = {
  {"c", TI_FLAG, NULL, never_link, "do not link, in spite of -z"},
  {"d", TI_VALUE, "-D", NULL, NULL},
  {"u", TI_VALUE, "-U", NULL, NULL},
  {"i", TI_PATH, "-I", NULL, NULL},
  {"g", TI_FLAG, "-g", NULL, NULL},
  {"k", TI_FLAG, "--keep-asm", NULL, NULL},
  {"n", TI_FLAG, "-S", NULL, NULL},
  {"s", TI_FLAG, "--interleave --keep-asm", NULL, NULL},
  {"ss", TI_FLAG, "--interleave --keep-asm", NULL, NULL},
  {"q", TI_FLAG, "", NULL, "no banner or progress (always so)"},
  {"qq", TI_FLAG, "", NULL, "likewise"},
  {"r", TI_VALUE, "--reserve", NULL, NULL},
  {"v", TI_VALUE, NULL, check_processor, "the processor: 2xx"},
  {"ea", TI_VALUE, NULL, set_assembly_extension, "the extension of assembly files"},
  {"eo", TI_VALUE, NULL, set_object_extension, "the extension of objects"},
  {"fa", TI_VALUE, NULL, add_assembly, "an assembly file, whatever its name"},
  {"fc", TI_VALUE, NULL, add_c, "a C file, whatever its name"},
  {"fo", TI_VALUE, NULL, add_object, "an object, whatever its name"},
  {"fr", TI_OUTPUT_FOLDER, "--object-folder", NULL, NULL},
  {"fs", TI_OUTPUT_FOLDER, "--asm-folder", NULL, NULL},
  {"o", TI_FLAG, "-O2", NULL, NULL},
  {"o0", TI_FLAG, "-O1", NULL, NULL},
  {"o1", TI_FLAG, "-O1", NULL, NULL},
  {"o2", TI_FLAG, "-O2", NULL, NULL},
  {"o3", TI_FLAG, "-O3", NULL, NULL},
  {"o4", TI_FLAG, "-O4", NULL, NULL},
  {"otime", TI_FLAG, "-Otime", NULL, NULL},
  {"ospace", TI_FLAG, "-Ospace", NULL, NULL},
  {"os", TI_FLAG, "--interleave --keep-asm", NULL, NULL},
  {"ms", TI_FLAG, "-Ospace", NULL, NULL},
  {"mb", TI_FLAG, "--max-repeat=0", NULL, NULL},
  {"x0", TI_FLAG, "--no_inline", NULL, NULL},
  {"x", TI_FLAG, "-D_INLINE", NULL, "define _INLINE; also -x2. Only -x0 stops inlining"},
  {"x1", TI_FLAG, "", NULL, NULL},
  {"x2", TI_FLAG, "-D_INLINE", NULL, NULL},
  {"p?", TI_FLAG, "-trigraphs", NULL, NULL},
  {"pn", TI_FLAG, "-P", NULL, NULL},
  {"po", TI_FLAG, NULL, preprocess_only, "preprocess into NAME.pp, and stop"},
  {"pw0", TI_FLAG, "-w", NULL, NULL},
  {"pw", TI_FLAG, "-Wall", NULL, NULL},
  {"pw1", TI_FLAG, "", NULL, "the usual warnings"},
  {"pw2", TI_FLAG, "-Wall", NULL, NULL},
  {"pk", TI_FLAG, "", NULL, "accept K&R code (always so)"},
  {"ma", TI_FLAG, "", NULL, "assume that variables are aliased (always so)"},
  {"mn", TI_FLAG, "", NULL, "optimize in spite of -g (always so)"},
  {"ad", TI_VALUE, "--asm-define", NULL, NULL},
  {"ahc", TI_PATH, "--asm-include", NULL, NULL},
  {"ahi", TI_PATH, "--asm-include", NULL, NULL},
  {"ac", TI_FLAG, "--asm-ignore-case", NULL, NULL},
  {"al", TI_FLAG, "--listing", NULL, NULL},
  {"ap", TI_FLAG, "--asm-port", NULL, NULL},
  {"app", TI_FLAG, "--asm-port", NULL, NULL},
  {"as", TI_FLAG, "--asm-labels", NULL, NULL},
  {"aw", TI_FLAG, "--asm-pipeline", NULL, NULL},
  {"ax", TI_FLAG, "--cross-reference", NULL, NULL},

  {"aa", TI_FLAG, NULL, NULL, "c2xx-objdump lists an image at its addresses"},
  {"au", TI_VALUE, NULL, NULL, "the assembler's own symbols stay defined"},
  {"b", TI_FLAG, NULL, NULL, "the map file has the stack use and the calls"},
  {"ft", TI_VALUE, NULL, NULL, "there are no temporary files"},
  {"ml", TI_FLAG, NULL, NULL, "a page load is left out only where the layout makes that safe"},
  {"mp", TI_FLAG, NULL, NULL, "entry and exit code is always in line"},
  {"mr", TI_FLAG, NULL, NULL, "the use of registers is not listed"},
  {"mx", TI_FLAG, NULL, NULL, "it concerns the C5x"},
  {"oe", TI_FLAG, NULL, NULL, "handlers and recursion are found by analysis"},
  {"oi", TI_VALUE, NULL, NULL, "inlining follows -Otime or -Ospace"},
  {"ol", TI_VALUE, NULL, NULL, library_rule},
  {"on", TI_VALUE, NULL, NULL, no_such_file},
  {"op", TI_VALUE, NULL, NULL, unit_rule},
  {"pe", TI_FLAG, NULL, NULL, "sloppy code gets warnings already"},
  {"pf", TI_FLAG, NULL, NULL, no_such_file},
  {"pl", TI_FLAG, NULL, NULL, "-po writes the preprocessed text"},
  {"pm", TI_FLAG, NULL, NULL, "with -o3 and -z the C files are one unit anyway"},
  {"pr", TI_FLAG, NULL, NULL, no_such_file},
  {"tf", TI_FLAG, NULL, NULL, "--legacy already relaxes the checks of prototypes"},
  {"tp", TI_FLAG, NULL, NULL, "--legacy already relaxes the checks of pointers"},
};
/* clang-format on */

/* The longest option at the start of `text`. */
static const struct ti_option *find_option(const char *text) {
  const struct ti_option *best = NULL;
  for (const struct ti_option *option = options; option < options + G_N_ELEMENTS(options); option++)
    if (!g_ascii_strncasecmp(text, option->name, strlen(option->name)) &&
        (!best || strlen(option->name) > strlen(best->name)))
      best = option;
  return best;
}

static void apply_option(struct ti_parser *parser, const struct ti_option *option,
                         const char *value) {
  struct plan *plan = parser->plan;
  if (option->form == TI_OUTPUT_FOLDER)
    value = path_to_create(plan, value);
  else if (option->form == TI_PATH && path_find(plan, value))
    value = path_find(plan, value);
  if (option->ours)
    apply_ours(parser, option->ours, value);
  else if (option->apply)
    option->apply(parser, value);
  else
    plan_report_ignored(plan, parser->where, arena_printf(plan->arena, "-%s", option->name),
                        option->help);
}

/* Applies the options that are run together in words[0]. Returns how many words that took. */
static unsigned parse_option_word(struct ti_parser *parser, const char *const *words) {
  struct plan *plan = parser->plan;
  for (const char *text = words[0] + 1; *text;) {
    const struct ti_option *option = find_option(text);
    if (!option) {
      diag_error(&plan->diag, parser->where, "unknown option '%s' (dspcl --help lists TI's)",
                 words[0]);
      break;
    }
    const char *rest = text + strlen(option->name);
    if (option->form != TI_FLAG) {
      if (*rest || words[1])
        apply_option(parser, option, *rest ? rest : words[1]);
      else
        diag_error(&plan->diag, parser->where, "-%s needs a value", option->name);
      return *rest || !words[1] ? 1 : 2;
    }
    apply_option(parser, option, NULL);
    bool is_in_group = *rest && strchr("ampt", option->name[0]);
    text = is_in_group ? arena_printf(plan->arena, "%c%s", option->name[0], rest) : rest;
  }
  return 1;
}

/* A name without an extension is a C file, and any extension in 's' means assembly. */
static void add_file(struct ti_parser *parser, const char *name) {
  const char *extension = file_extension(name);
  if (!*extension)
    add_c(parser, arena_printf(parser->plan->arena, "%s.c", name));
  else if (g_ascii_tolower(extension[1]) == 's')
    add_assembly(parser, name);
  else
    plan_add_input(parser->plan, INPUT_BY_EXTENSION, name, parser->settings);
}

static void parse_words(struct ti_parser *parser, const char *const *words) {
  for (bool is_for_linker = false; *words;) {
    const char *word = *words;
    unsigned count = 1;
    if (g_str_has_prefix(word, "--"))
      cc_options_parse(parser->plan, parser->settings, (const char *[]){word, NULL});
    else if (!g_ascii_strcasecmp(word, "-z"))
      is_for_linker = parser->links = true;
    else if (is_for_linker)
      plan_add_input(parser->plan, INPUT_LINKER_ARGUMENT, word, parser->settings);
    else if (word[0] == '-')
      count = parse_option_word(parser, words);
    else
      add_file(parser, word);
    words += count;
  }
}

void ti_settings_set_defaults(struct settings *settings) {
  settings->legacy = true;
  settings->level = 0;
}

void ti_options_parse(struct plan *plan, struct settings *settings, struct location where,
                      const char *const *words) {
  parse_words(&(struct ti_parser){.plan = plan, .settings = settings, .where = where}, words);
}

static void parse_arguments(struct ti_parser *parser, const char *const *arguments) {
  GPtrArray *words = string_list_new(parser->plan);
  words_expand(parser->plan, "-@", arguments, words);
  parse_words(parser, string_list(words));
}

/* The folders of C_DIR and A_DIR are separated by ';', or by blanks if they exist only so. */
static void add_folders(struct plan *plan, const char *variable) {
  g_auto(GStrv) names = file_folders_in_variable(variable);
  for (char **name = names; *name; name++) {
    GPtrArray *folders = string_list_new(plan);
    if (path_find(plan, *name))
      g_ptr_array_add(folders, *name);
    else
      words_split(plan, *name, folders);
    for (unsigned i = 0; i < folders->len; i++) {
      char *folder = (char *)path_find(plan, folders->pdata[i]);
      if (folder) {
        g_ptr_array_add(plan->settings->late_folders, folder);
        g_ptr_array_add(plan->library_folders, folder);
      }
    }
  }
}

void ti_options_parse_command(struct plan *plan, const char *const *arguments) {
  struct ti_parser parser = {.plan = plan, .settings = plan->settings};
  ti_settings_set_defaults(plan->settings);
  plan->settings->keep_object = plan->has_dos_names = true;

  /* The command line comes second, so that its options win. */
  GPtrArray *defaults = string_list_new(plan);
  words_split(plan, g_getenv("C_OPTION") ? g_getenv("C_OPTION") : "", defaults);
  parser.where = IN_FILE("C_OPTION");
  parse_arguments(&parser, string_list(defaults));
  parser.where = NOWHERE;
  parse_arguments(&parser, arguments);
  add_folders(plan, "C_DIR");
  add_folders(plan, "A_DIR");

  if ((!parser.links || parser.never_links) && !plan->project_path)
    plan->stage = MIN(plan->stage, STAGE_OBJECT);
}

void ti_options_describe(GString *out) {
  static const char *const value_names[] = {
      [TI_FLAG] = "", [TI_VALUE] = " X", [TI_PATH] = " PATH", [TI_OUTPUT_FOLDER] = " DIR"};
  g_string_append_printf(out, "\n  %-10s %s\n  %-10s %s\n", "-@ FILE", "read options from a file",
                         "-z", "link; the rest is as for dsplnk");
  for (const struct ti_option *option = options; option < options + G_N_ELEMENTS(options);
       option++) {
    g_autofree char *usage = g_strconcat("-", option->name, value_names[option->form], NULL);
    if (option->ours && *option->ours)
      g_string_append_printf(out, "  %-10s as c2xx-cc %s\n", usage, option->ours);
    else if (option->help)
      g_string_append_printf(out, "  %-10s %s%s\n", usage,
                             option->ours || option->apply ? "" : "ignored: ", option->help);
  }
}
