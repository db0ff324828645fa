/* The options of c2xx-cc: one table, which both the parser and --help read.
 *
 * They follow GCC's manner, with values joined to the name and order that matters, which GOption
 * cannot express. A short option's value is joined or the next word; a long option's follows '=' or
 * is the next word. The longest name that matches wins. */
#include "plan.h"

#include "c2xx/codegen.h"
#include "c2xx/front.h"
#include "c2xx/number.h"

#include <stddef.h>
#include <string.h>

enum { HELP_COLUMN = 26, MAX_WORDS = 0xFFFF, MAX_BUDGET_WORDS = INT32_MAX };

struct option;

struct option_use {
  struct plan *plan;
  struct settings *settings;
  const struct option *option;
  const char *value;
  void *field;
};

struct option {
  const char *name;
  const char *value_name; /* NULL if it takes no value */
  void (*apply)(const struct option_use *use);
  enum { OF_PLAN, OF_SETTINGS } owner;
  unsigned offset_bytes; /* of the field in its owner */
  unsigned constant;     /* to store, or the largest number allowed */
  const char *help;      /* NULL: not listed. A row without a name is a heading. */
};

static void refuse_value(const struct option_use *use, const char *expected) {
  diag_error(&use->plan->diag, NOWHERE, "%s takes %s, not '%s'", use->option->name, expected,
             use->value);
}

static void set_flag(const struct option_use *use) {
  *(bool *)use->field = use->option->constant;
}

static void set_text(const struct option_use *use) {
  *(const char **)use->field = use->value;
}

static void add_text(const struct option_use *use) {
  g_ptr_array_add(*(GPtrArray **)use->field, (char *)use->value);
}

static void set_number(const struct option_use *use) {
  int64_t number;
  if (number_parse(use->value, 0, use->option->constant, &number))
    *(unsigned *)use->field = number;
  else
    refuse_value(use, arena_printf(use->plan->arena, "a number up to %u", use->option->constant));
}

/* To the linker, zero would mean the default. */
static void set_size(const struct option_use *use) {
  unsigned errors = use->plan->diag.errors;
  set_number(use);
  if (use->plan->diag.errors == errors && !*(unsigned *)use->field)
    refuse_value(use, "at least one word");
}

static void stop_at(const struct option_use *use) {
  use->plan->stage = MIN(use->plan->stage, use->option->constant);
}

static void set_output(const struct option_use *use) {
  if (use->value[0] >= '0' && use->value[0] <= '4' && !use->value[1])
    diag_warning(&use->plan->diag, NOWHERE, "-o%s names the output; to optimize, write -O%s",
                 use->value, use->value);
  set_text(use);
}

static void set_language(const struct option_use *use) {
  static const char *const names[] = {[INPUT_BY_EXTENSION] = "none",
                                      [INPUT_C] = "c",
                                      [INPUT_IR] = "ir",
                                      [INPUT_ASSEMBLY] = "assembler"};
  for (unsigned kind = 0; kind < G_N_ELEMENTS(names); kind++) {
    if (!strcmp(use->value, names[kind])) {
      use->plan->next_kind = kind;
      return;
    }
  }
  refuse_value(use, "c, assembler, ir or none");
}

static void set_level(const struct option_use *use) {
  use->settings->level = use->option->constant;
  use->settings->level_is_given = true;
}

static void set_standard(const struct option_use *use) {
  const char *year = use->value + strspn(use->value, "cgnu");
  use->settings->c89 = g_strv_contains((const char *[]){"89", "90", NULL}, year);
  if (!use->settings->c89 && !g_strv_contains((const char *[]){"99", "11", "17", NULL}, year))
    refuse_value(use, "c89, c99, c11 or c17");
}

/* The letter of -D or -U stays in front of the value. */
static void add_macro(const struct option_use *use) {
  g_ptr_array_add(use->settings->macros,
                  arena_printf(use->plan->arena, "%c%s", use->option->name[1], use->value));
}

static void add_warning(const struct option_use *use) {
  if (front_warning_is_known(use->value))
    add_text(use);
  else
    plan_report_ignored(use->plan, NOWHERE, arena_printf(use->plan->arena, "-W%s", use->value),
                        "there is no such warning (--help=warnings lists them)");
}

static void reserve_register(const struct option_use *use) {
  if (!g_ascii_strcasecmp(use->value, "AR6"))
    use->settings->reserve_ar6 = true;
  else if (!g_ascii_strcasecmp(use->value, "AR7"))
    use->settings->reserve_ar7 = true;
  else
    refuse_value(use, "AR6 or AR7");
}

static void set_pass(const struct option_use *use) {
  g_autofree char *names = g_strjoinv(", ", (char **)codegen_pass_names());
  if (strcmp(use->value, "all") != 0 && !g_strv_contains(codegen_pass_names(), use->value))
    refuse_value(use, arena_printf(use->plan->arena, "%s or all", names));
  set_text(use);
}

static void want_dependencies(const struct option_use *use) {
  use->plan->dependencies.wanted = true;
  use->plan->dependencies.omit_system_headers = g_str_has_prefix(use->option->name, "-MM");
  stop_at(use);
}

static void add_input(const struct option_use *use) {
  plan_add_input(use->plan, use->option->constant, use->value, use->settings);
}

static void add_linker_arguments(const struct option_use *use) {
  char **parts =
      arena_own(use->plan->arena, g_strsplit(use->value, ",", -1), (GDestroyNotify)g_strfreev);
  for (; *parts; parts++)
    plan_add_input(use->plan, INPUT_LINKER_ARGUMENT, *parts, use->settings);
}

/* For GCC's options that ask for what is always so here. */
static void accept(const struct option_use *use) {
  (void)use;
}

#define PLAN(field) OF_PLAN, offsetof(struct plan, field)
#define SETTING(field) OF_SETTINGS, offsetof(struct settings, field)
#define HEADING(text)                                                                              \
  { .help = (text) }

/* clang-format off */
static const struct option options[] = {
  HEADING("What to make"),
  {"-o", "FILE", set_output, PLAN(output_path), 0, "the output; - is standard output"},
  {"-c", NULL, stop_at, PLAN(stage), STAGE_OBJECT, "stop at objects (.obj)"},
  {"-S", NULL, stop_at, PLAN(stage), STAGE_ASSEMBLY, "stop at assembly (.asm)"},
  {"-emit-llvm", NULL, stop_at, PLAN(stage), STAGE_IR, "stop at optimized LLVM IR (.ll)"},
  {"-emit-raw-llvm", NULL, stop_at, PLAN(stage), STAGE_RAW_IR, "stop at LLVM IR before the optimizer"},
  {"--dump-ast", NULL, stop_at, PLAN(stage), STAGE_TREE, "print the typed tree"},
  {"-fsyntax-only", NULL, stop_at, PLAN(stage), STAGE_CHECK, "check the sources and write nothing"},
  {"-E", NULL, stop_at, PLAN(stage), STAGE_PREPROCESS, "preprocess, to standard output"},
  {"-x", "LANGUAGE", set_language, PLAN(next_kind), 0, "later files are c, assembler or ir; none: by extension"},
  {"--project", "FILE.pjt", set_text, PLAN(project_path), 0, "build a Code Composer project"},
  {"--config", "NAME", set_text, PLAN(project_config), 0, "its configuration (default: the first)"},
  {"--keep-asm", NULL, set_flag, SETTING(keep_assembly), true, "also write the generated assembly"},
  {"--keep-objects", NULL, set_flag, SETTING(keep_object), true, "also write the objects when linking"},
  {"--listing", NULL, set_flag, SETTING(listing), true, "also write assembler listings (.lst)"},
  {"--asm-folder", "DIR", set_text, SETTING(assembly_folder), 0, "where assembly and listings go"},
  {"--object-folder", "DIR", set_text, SETTING(object_folder), 0, "where objects go"},

  HEADING("Optimization"),
  {"-O0", NULL, set_level, SETTING(level), 0, "none"},
  {"-O1", NULL, set_level, SETTING(level), 1, "local"},
  {"-O2", NULL, set_level, SETTING(level), 2, "global (the default)"},
  {"-O3", NULL, set_level, SETTING(level), 3, "also loops and inlining; the C files are one unit"},
  {"-O4", NULL, set_level, SETTING(level), 4, "the whole program, when it is linked"},
  {"-Og", NULL, set_level, SETTING(level), 0, NULL},
  {"-O", NULL, set_level, SETTING(level), LEVEL_DEFAULT, NULL},
  {"-Otime", NULL, set_flag, SETTING(for_space), false, "prefer fewer cycles (the default)"},
  {"-Ospace", NULL, set_flag, SETTING(for_space), true, "prefer fewer words"},
  {"-Os", NULL, set_flag, SETTING(for_space), true, NULL},
  {"--fit", NULL, set_flag, PLAN(fits), true, "at -O4, the fastest image that the link has room for"},
  {"--fit", "WORDS", set_size, PLAN(budget_words), MAX_BUDGET_WORDS, "likewise, in at most that much program memory"},
  {"--fit-report", "FILE", set_text, PLAN(fit_report_path), 0, "what each function got, as .json, .html or text"},
  {"--legacy", NULL, set_flag, SETTING(legacy), true, "keep what firmware tested only unoptimized relies on"},
  {"--no-legacy", NULL, set_flag, SETTING(legacy), false, "do not, even for a project"},
  {"--no_inline", NULL, set_flag, SETTING(no_inline), true, "expand only always_inline functions"},
  {"--no-inline", NULL, set_flag, SETTING(no_inline), true, NULL},
  {"--split_sections", NULL, set_flag, SETTING(split_sections), true, "give each variable a section of its own"},
  {"--split-sections", NULL, set_flag, SETTING(split_sections), true, NULL},
  {"--max-repeat", "N", set_number, SETTING(max_repeat), CODEGEN_MAX_REPEAT, "the most iterations of an RPT, which blocks interrupts"},
  {"--reserve", "AR6|AR7", reserve_register, SETTING(reserve_ar6), 0, "leave the register alone"},
  {"--whole-program", NULL, set_flag, PLAN(whole_program), true, "with -S or -emit-llvm: compile these files alone as one -O4 program"},
  {"-g", NULL, set_flag, SETTING(debug), true, "add information for the debugger"},
  {"-g1", NULL, set_flag, SETTING(debug), true, NULL},
  {"-g2", NULL, set_flag, SETTING(debug), true, NULL},
  {"-g3", NULL, set_flag, SETTING(debug), true, NULL},
  {"-ggdb", NULL, set_flag, SETTING(debug), true, NULL},
  {"-ggdb3", NULL, set_flag, SETTING(debug), true, NULL},
  {"-g0", NULL, set_flag, SETTING(debug), false, "do not, even for a project"},
  {"--interleave", NULL, set_flag, SETTING(interleave_source), true, "show the C source in the assembly"},
  {"--verify", NULL, set_flag, PLAN(verifies), true, "prove or test that the code of each function is right"},
  {"--verify", "FILE.json", set_text, PLAN(verify_path), 0, "likewise, and list the results"},
  {"--print-after", "PASS", set_pass, SETTING(print_after), 0, "print the machine IR after a back-end pass, or all"},

  HEADING("Language and preprocessor"),
  {"-I", "DIR", add_text, SETTING(include_folders), 0, "look for included files there, C and assembly"},
  {"-isystem", "DIR", add_text, SETTING(system_folders), 0, "likewise, later and without warnings"},
  {"-nostdinc", NULL, set_flag, SETTING(no_standard_includes), true, "leave out the runtime's headers"},
  {"-D", "NAME[=TEXT]", add_macro, SETTING(macros), 0, "define a macro; one that is a number holds for assembly too"},
  {"-U", "NAME", add_macro, SETTING(macros), 0, "undefine a macro"},
  {"-include", "FILE", add_text, SETTING(forced_includes), 0, "read the file before each C source"},
  {"-std=", "c89|c11", set_standard, SETTING(c89), 0, "the language (default: c11)"},
  {"-fgnu89-inline", NULL, set_flag, SETTING(gnu89_inline), true, "GNU C89's meaning of inline"},
  {"-funsigned-char", NULL, set_flag, SETTING(unsigned_char), true, "plain char is unsigned"},
  {"-fsigned-char", NULL, set_flag, SETTING(unsigned_char), false, NULL},
  {"-trigraphs", NULL, set_flag, SETTING(trigraphs), true, "replace trigraphs"},
  {"-P", NULL, set_flag, SETTING(no_line_markers), true, "with -E: no line markers"},
  {"-dM", NULL, set_flag, SETTING(list_macros), true, "with -E: list the macros instead"},
  {"-MD", NULL, want_dependencies, PLAN(stage), STAGE_IMAGE, "also write a make rule (.d); -MMD omits the runtime's headers"},
  {"-MMD", NULL, want_dependencies, PLAN(stage), STAGE_IMAGE, NULL},
  {"-M", NULL, want_dependencies, PLAN(stage), STAGE_DEPENDENCIES, "print the rule and stop; likewise -MM"},
  {"-MM", NULL, want_dependencies, PLAN(stage), STAGE_DEPENDENCIES, NULL},
  {"-MF", "FILE", set_text, PLAN(dependencies.path), 0, "where the rule goes"},
  {"-MT", "TARGET", set_text, PLAN(dependencies.target), 0, "its target"},
  {"-MP", NULL, set_flag, PLAN(dependencies.phony_targets), true, "add an empty rule for each header"},
  {"-ffreestanding", NULL, accept, PLAN(stage), 0, NULL},
  {"-fno-builtin", NULL, accept, PLAN(stage), 0, NULL},
  {"-fno-common", NULL, accept, PLAN(stage), 0, NULL},
  {"-fno-strict-aliasing", NULL, accept, PLAN(stage), 0, NULL},
  {"-ffunction-sections", NULL, accept, PLAN(stage), 0, NULL},
  {"-fwrapv", NULL, accept, PLAN(stage), 0, NULL},
  {"-fdata-sections", NULL, accept, PLAN(stage), 0, NULL},
  {"-pedantic", NULL, accept, PLAN(stage), 0, NULL},
  {"-Wpedantic", NULL, accept, PLAN(stage), 0, NULL},
  {"-lm", NULL, accept, PLAN(stage), 0, NULL},
  {"-static", NULL, accept, PLAN(stage), 0, NULL},
  {"-pipe", NULL, accept, PLAN(stage), 0, NULL},

  HEADING("Warnings"),
  {"-w", NULL, set_flag, SETTING(no_warnings), true, "none"},
  {"-W", "NAME", add_warning, SETTING(warnings), 0, "all, extra, NAME, no-NAME or error=NAME"},
  {"-Werror", NULL, set_flag, SETTING(warnings_are_errors), true, "warnings are errors"},
  {"-Wno-error", NULL, set_flag, SETTING(warnings_are_errors), false, NULL},
  {"--help=warnings", NULL, set_flag, PLAN(wants_warning_list), true, "list the warnings"},

  HEADING("Assembler"),
  {"--asm-define", "NAME[=N]", add_text, SETTING(assembler_macros), 0, "define a symbol in assembly sources"},
  {"--asm-include", "FILE", add_text, SETTING(assembler_includes), 0, "read the file before each assembly source"},
  {"--asm-labels", NULL, set_flag, SETTING(keep_labels), true, "put local labels into the symbol table"},
  {"--asm-ignore-case", NULL, set_flag, SETTING(ignore_case), true, "symbols are in upper case"},
  {"--asm-port", NULL, set_flag, SETTING(port), true, "as if each source began with .port"},
  {"--asm-pipeline", NULL, set_flag, SETTING(pipeline_warnings), true, "warn of pipeline conflicts"},
  {"--cross-reference", NULL, set_flag, SETTING(cross_reference), true, "end each listing with its symbols"},

  HEADING("Linker"),
  {"--device", "NAME", set_text, PLAN(device_name), 0, "lf2407a (default), ezdsp2407, flat, ... or a device file"},
  {"--map", "FILE", set_text, PLAN(link.map_path), 0, "write a map of the image"},
  {"--stack", "WORDS", set_size, PLAN(link.stack_words), MAX_WORDS, "the size of the stack"},
  {"--heap", "WORDS", set_size, PLAN(link.heap_words), MAX_WORDS, "the size of the heap"},
  {"--entry", "SYMBOL", set_text, PLAN(link.entry_symbol), 0, "the entry point, spelled as in assembly"},
  {"-l", "NAME", add_input, PLAN(inputs), INPUT_LIBRARY, "link a library"},
  {"-L", "DIR", add_text, PLAN(library_folders), 0, "look for libraries there"},
  {"-Wl,", "A,B", add_linker_arguments, PLAN(inputs), 0, "pass arguments to the linker, in dsplnk's spelling"},
  {"-Xlinker", "A", add_input, PLAN(inputs), INPUT_LINKER_ARGUMENT, NULL},
  {"-nostartfiles", NULL, set_flag, PLAN(no_start_files), true, "do not link C start-up code"},
  {"-nodefaultlibs", NULL, set_flag, PLAN(link.no_runtime), true, "do not search rts2xx.lib"},
  {"--keep-unused", NULL, set_flag, PLAN(link.keep_unused), true, "keep functions and variables that nothing uses"},
  {"--print-size", NULL, set_flag, PLAN(print_totals), true, "print the image's words of program and data"},

  HEADING("This command"),
  {"--help", NULL, set_flag, PLAN(wants_help), true, "print this text"},
  {"-h", NULL, set_flag, PLAN(wants_help), true, NULL},
  {"--version", NULL, set_flag, PLAN(wants_version), true, "print the version"},
  {"-v", NULL, set_flag, PLAN(is_verbose), true, "print it on standard error, and go on"},
};
/* clang-format on */

static bool is_long(const struct option *option) {
  return g_str_has_prefix(option->name, "--");
}

/* As in -Wall, -Wl,-x and -std=c11. */
static bool is_always_joined(const struct option *option) {
  return strchr("W,=", option->name[strlen(option->name) - 1]);
}

static bool matches(const struct option *option, const char *word) {
  if (!option->name || !g_str_has_prefix(word, option->name))
    return false;
  char next = word[strlen(option->name)];
  return !next || (option->value_name && (!is_long(option) || next == '='));
}

static const struct option *find_option(const char *word) {
  const struct option *best = NULL;
  for (const struct option *option = options; option < options + G_N_ELEMENTS(options); option++)
    if (matches(option, word) && (!best || strlen(option->name) > strlen(best->name)))
      best = option;
  return best;
}

/* Returns how many words the option took. */
static unsigned apply_option(struct plan *plan, struct settings *settings,
                             const struct option *option, const char *const *words) {
  const char *joined = words[0] + strlen(option->name);
  bool takes_next = option->value_name && !*joined && !is_always_joined(option);
  const char *value = takes_next ? words[1] : joined + (is_long(option) && *joined);
  if (option->value_name && (!value || !*value)) {
    diag_error(&plan->diag, NOWHERE, "%s needs a value: %s", option->name, option->value_name);
    return 1 + (takes_next && value);
  }
  char *owner = option->owner == OF_SETTINGS ? (char *)settings : (char *)plan;
  option->apply(&(struct option_use){plan, settings, option, value, owner + option->offset_bytes});
  if (option->owner == OF_SETTINGS && settings == plan->settings)
    for (unsigned i = 0; i <= takes_next; i++)
      g_ptr_array_add(plan->settings_words, (char *)words[i]);
  return 1 + takes_next;
}

void cc_options_parse(struct plan *plan, struct settings *settings, const char *const *words) {
  while (*words) {
    const char *word = *words;
    const struct option *option = find_option(word);
    words += option ? apply_option(plan, settings, option, words) : 1;
    if (option || place_options_parse(&plan->placement, &plan->diag, word))
      continue;
    if (word[0] == '-' && word[1])
      diag_error(&plan->diag, NOWHERE, "unknown option '%s' (--help lists the options)", word);
    else if (!plan->project_path && !g_ascii_strcasecmp(file_extension(word), ".pjt"))
      plan->project_path = word;
    else
      plan_add_input(plan, plan->next_kind, word, settings);
  }
}

void cc_options_describe(GString *out) {
  for (const struct option *option = options; option < options + G_N_ELEMENTS(options); option++) {
    if (!option->name) {
      g_string_append_printf(out, "\n%s:\n", option->help);
    } else if (option->help) {
      const char *separator = is_always_joined(option) ? "" : is_long(option) ? "=" : " ";
      g_autofree char *usage = g_strconcat(option->name, option->value_name ? separator : NULL,
                                           option->value_name, NULL);
      g_string_append_printf(out, "  %-*s %s\n", HELP_COLUMN, usage, option->help);
    }
  }
  g_string_append_printf(out, "\nPlacement in fast memory:\n%s", place_options_help);
}
