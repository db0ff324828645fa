/* The debugger's commands, and where they come from: options, scripts, breakpoints and the user.
 *
 * As in GDB, a command may be shortened while it stays clear, an error ends the script that it is
 * in, and at the prompt an empty line repeats a step. */
#include "debug/debugger.h"

#include "debug/debug.h"

#include "c2xx/files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SCRIPT_DEPTH = 20 };

struct command {
  const char *name, *alias;
  command_function *run;
  const char *operands, *purpose;
  bool repeats;
};

static command_function do_info, do_help, do_source, do_echo, do_quit, do_silent;

/* clang-format off */
static const struct command commands[] = {
  {"run",         "r",     do_run,           "[TIME]",           "start the program from the beginning; stop after TIME, such as 5ms", false},
  {"start",       NULL,    do_start,         "",                 "the same, as far as main", false},
  {"continue",    "c",     do_continue,      "[TIME]",           "go on, at most for that time", true},
  {"step",        "s",     do_step,          "[N]",              "run to the next line, into calls", true},
  {"next",        "n",     do_next,          "[N]",              "run to the next line, over calls", true},
  {"stepi",       "si",    do_stepi,         "[N]",              "run one instruction", true},
  {"nexti",       "ni",    do_nexti,         "[N]",              "run one instruction, over calls", true},
  {"finish",      NULL,    do_finish,        "",                 "run until the selected function returns", true},
  {"advance",     "until", do_advance,       "PLACE",            "run to a place", false},
  {"break",       "b",     do_break,         "[PLACE] [if EXPR]", "stop at FUNCTION, LINE, FILE:LINE or *ADDRESS", false},
  {"tbreak",      NULL,    do_tbreak,        "[PLACE] [if EXPR]", "the same, once", false},
  {"watch",       NULL,    do_watch,         "OBJECT [if EXPR]", "stop when an object changes", false},
  {"rwatch",      NULL,    do_rwatch,        "OBJECT [if EXPR]", "stop when it is read", false},
  {"awatch",      NULL,    do_awatch,        "OBJECT [if EXPR]", "stop when it is read or written", false},
  {"delete",      "d",     do_delete,        "[N...]",           "remove breakpoints and watchpoints", false},
  {"disable",     NULL,    do_disable,       "[N...]",           "turn them off", false},
  {"enable",      NULL,    do_enable,        "[N...]",           "turn them on", false},
  {"condition",   NULL,    do_condition,     "N [EXPR]",         "stop only if an expression is true", false},
  {"ignore",      NULL,    do_ignore,        "N COUNT",          "pass a breakpoint so many times", false},
  {"commands",    NULL,    do_commands,      "[N]",              "run the lines up to `end` at each stop there", false},
  {"silent",      NULL,    do_silent,        "",                 "as the first of those lines: do not announce the stop", false},
  {"backtrace",   "bt",    do_backtrace,     "[N|full]",         "show the calls in progress", false},
  {"where",       NULL,    do_backtrace,     "[N|full]",         "the same", false},
  {"frame",       "f",     do_frame,         "[N]",              "select one of them", false},
  {"up",          NULL,    do_up,            "[N]",              "select its caller", true},
  {"down",        NULL,    do_down,          "[N]",              "select what it called", true},
  {"thread",      NULL,    do_thread,        "N",                "look at another task", false},
  {"print",       "p",     do_print,         "[/F] EXPR",        "show a value; F is one of x d u o t c a", false},
  {"output",      NULL,    do_output,        "[/F] EXPR",        "the same, bare", false},
  {"display",     NULL,    do_display,       "[/F] EXPR",        "show a value at every stop", false},
  {"undisplay",   NULL,    do_undisplay,     "[N]",              "stop showing it", false},
  {"x",           NULL,    do_examine,       "[/NF] ADDRESS",    "show N words; F also s, i, and P or I for program or I/O space", false},
  {"set",         NULL,    do_set,           "var OBJECT = EXPR", "change a variable or a $register", false},
  {"stimulus",    NULL,    do_stimulus,      "LINE",             "apply a line of a stimulus file; its times count from now", false},
  {"whatis",      NULL,    do_whatis,        "EXPR",             "show a type", false},
  {"ptype",       NULL,    do_ptype,         "EXPR",             "show a type with its members", false},
  {"list",        "l",     do_list,          "[PLACE]",          "show source lines", false},
  {"directory",   NULL,    do_directory,     "FOLDER",           "look for sources there too", false},
  {"disassemble", NULL,    do_disassemble,   "[ADDRESS[,END]]",  "show the instructions of a function or range", false},
  {"info",        "i",     do_info,          "TOPIC",            "see below", false},
  {"echo",        NULL,    do_echo,          "TEXT",             "print text, with C's escapes", false},
  {"source",      NULL,    do_source,        "FILE",             "run the commands in a file", false},
  {"help",        "h",     do_help,          "[COMMAND]",         "show this", false},
  {"quit",        "q",     do_quit,          "",                 "leave", false},
  {0},
};

static const struct command topics[] = {
  {"args",        NULL,    info_args,        "",                 "the arguments of the selected function", false},
  {"locals",      NULL,    info_locals,      "",                 "its other variables", false},
  {"registers",   NULL,    info_registers,   "[NAME...]",        "the core's registers, and the count of cycles", false},
  {"breakpoints", NULL,    info_breakpoints, "[N...]",           "breakpoints and watchpoints", false},
  {"line",        NULL,    info_line,        "[PLACE]",          "the line and address of a place", false},
  {"threads",     NULL,    info_threads,     "",                 "the tasks of a kernel", false},
  {"pins",        NULL,    info_pins,        "",                 "the level of each pin", false},
  {0},
};
/* clang-format on */

int64_t debugger_integer(struct debugger *debugger, const char *expression, int64_t otherwise) {
  struct scope *scope = &debugger->scope;
  return *expression
             ? value_convert(scope, scope_evaluate(scope, expression), &type_long_long).integer
             : otherwise;
}

/* Takes the name of a command off the front of `*text`. */
static const struct command *take_command(struct debugger *d, const struct command *table,
                                          const char **text) {
  g_autofree char *word = g_strndup(*text, strspn(*text, G_CSET_a_2_z));
  const struct command *found = NULL;
  unsigned matches = 0;
  for (const struct command *command = table; command->name && *word; command++) {
    bool is_exact = g_str_equal(command->name, word) || g_strcmp0(command->alias, word) == 0;
    if (is_exact || g_str_has_prefix(command->name, word)) {
      found = command;
      matches = is_exact ? 1 : matches + 1;
    }
    if (is_exact)
      break;
  }
  if (matches != 1)
    scope_fail(&d->scope, "%s %s \"%.*s\"; see `help`", matches ? "ambiguous" : "unknown",
               table == topics ? "topic" : "command", (int)strcspn(*text, " \t"), *text);
  *text += strlen(word);
  *text += strspn(*text, " \t");
  if (matches == 1 && **text && !*found->operands)
    scope_fail(&d->scope, "`%s` takes no argument", found->name);
  return d->scope.error ? NULL : found;
}

static void do_info(struct debugger *debugger, const char *arguments) {
  const struct command *topic = take_command(debugger, topics, &arguments);
  if (topic)
    topic->run(debugger, arguments);
}

static void list_commands(const char *prefix, const struct command *table,
                          const struct command *only) {
  for (; table->name; table++) {
    if (only && table != only)
      continue;
    g_autofree char *usage =
        g_strdup_printf("%s%s%s%s %s", prefix, table->name, table->alias ? ", " : "",
                        table->alias ? table->alias : "", table->operands);
    printf("%-28s %s\n", usage, table->purpose);
  }
}

static void do_help(struct debugger *debugger, const char *arguments) {
  const struct command *only = *arguments ? take_command(debugger, commands, &arguments) : NULL;
  if (debugger->scope.error)
    return;
  list_commands("", commands, only);
  if (!only || only->run == do_info)
    list_commands("info ", topics, NULL);
}

static void do_echo(struct debugger *debugger, const char *arguments) {
  (void)debugger;
  g_autofree char *padded = g_strconcat(arguments, " ", NULL); /* a last backslash means a blank */
  g_autofree char *text = g_strcompress(padded);
  printf("%.*s", (int)strlen(text) - !g_str_has_suffix(arguments, "\\"), text);
}

static void do_quit(struct debugger *debugger, const char *arguments) {
  (void)arguments;
  debugger->quits = true;
}

static void do_silent(struct debugger *debugger, const char *arguments) {
  (void)debugger, (void)arguments;
}

/* Input */

static char *read_from_stream(struct input *input, const char *prompt) {
  if (input->prompts)
    fputs(prompt, stdout);
  fflush(stdout);
  char *line = NULL;
  size_t size_bytes = 0;
  clearerr(input->stream);
  bool has_line = getline(&line, &size_bytes, input->stream) >= 0;
  char *copy = has_line                                  ? g_strdup(line)
               : ferror(input->stream) && errno == EINTR ? g_strdup("#")
                                                         : NULL;
  if (!has_line && input->prompts)
    putchar('\n');
  free(line);
  return copy;
}

char *input_read_line(struct input *input, const char *prompt) {
  unsigned index = input->where.line++;
  char *line = input->stream               ? read_from_stream(input, prompt)
               : index < input->lines->len ? g_strdup(input->lines->pdata[index])
                                           : NULL;
  return line ? g_strstrip(line) : NULL;
}

/* Returns the command, or NULL after an error. */
static const struct command *execute(struct debugger *d, const char *line) {
  d->scope.error = NULL;
  d->scope.has_used_locals = false;
  const struct command *command = take_command(d, commands, &line);
  if (command)
    command->run(d, line);
  fflush(stdout);
  if (!d->scope.error)
    return command;
  if (*d->scope.error) /* else a script has already said it */
    diag_error(d->setup->diag, d->input->where.file ? d->input->where : NOWHERE, "%s",
               d->scope.error);
  d->setup->diag->errors = 0; /* there is no limit to a user's mistakes */
  return NULL;
}

static bool is_command(const char *line) {
  return *line && *line != '#';
}

/* One that resumes the program ends the list, and may bring up another. */
static bool run_due_commands(struct debugger *d) {
  while (d->due_commands && !d->quits) {
    const GPtrArray *lines = g_steal_pointer(&d->due_commands);
    uint64_t cycles = debugger_machine(d)->cycles;
    for (unsigned i = 0; i < lines->len && !d->quits && debugger_machine(d)->cycles == cycles; i++)
      if (is_command(lines->pdata[i]) && !execute(d, lines->pdata[i]))
        return false;
  }
  return true;
}

/* Returns whether the last command succeeded. Only a script ends at an error. */
static bool run_input(struct debugger *d, struct input *input) {
  struct input *outer = d->input;
  g_autofree char *repeatable = NULL;
  bool succeeded = true;
  d->input = input;
  for (char *line;
       !d->quits && (succeeded || !input->where.file) && (line = input_read_line(input, "(c2xx) "));
       g_free(line)) {
    const char *text = !*line && input->prompts && repeatable ? repeatable : line;
    if (!is_command(text))
      continue;
    const struct command *command = execute(d, text);
    succeeded = command && run_due_commands(d);
    char *next = command && command->repeats ? g_strdup(text) : NULL;
    g_free(repeatable);
    repeatable = next;
  }
  d->input = outer;
  return succeeded;
}

static bool run_script(struct debugger *d, const char *path) {
  char *text = arena_own(d->arena, file_read_text(d->setup->diag, NOWHERE, path), g_free);
  if (!text)
    return false;
  GPtrArray *lines = arena_ptr_array(d->arena);
  while (text)
    g_ptr_array_add(lines, strsep(&text, "\n"));
  d->script_depth++;
  bool succeeded = run_input(d, &(struct input){.lines = lines, .where.file = path});
  d->script_depth--;
  return succeeded;
}

static void do_source(struct debugger *debugger, const char *arguments) {
  if (debugger->script_depth == MAX_SCRIPT_DEPTH)
    scope_fail(&debugger->scope, "scripts nest more than %d deep", MAX_SCRIPT_DEPTH);
  else
    debugger->scope.error = run_script(debugger, arguments) ? NULL : "";
}

bool debugger_is_command(struct debugger *debugger, const char *line) {
  debugger->scope.error = NULL;
  return take_command(debugger, commands, &line) != NULL;
}

bool debugger_execute(struct debugger *debugger, const char *line) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new();
  g_ptr_array_add(lines, (char *)line);
  return run_input(debugger, &(struct input){.lines = lines});
}

struct debugger *debugger_new(const struct setup *setup) {
  struct arena *arena = arena_new();
  struct debugger *d = ARENA_NEW(arena, struct debugger);
  d->setup = setup;
  d->arena = arena;
  d->points = g_ptr_array_new_with_free_func(points_free);
  d->kept_bits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  d->views = arena_array(arena, sizeof(struct view));
  d->history = arena_array(arena, sizeof(struct value));
  d->displays = arena_array(arena, sizeof(struct display));
  d->sources = arena_table(arena, g_str_hash, g_str_equal);
  d->scope = (struct scope){.arena = arena, .history = d->history, .written_at = d->written_at};
  d->source_folders = arena_ptr_array(arena); /* searched from the last */
  return d;
}

bool debugger_free(struct debugger *debugger) {
  g_ptr_array_set_size(debugger->points, 0);
  bool succeeded = debugger->session && session_close(debugger->session);
  g_ptr_array_unref(debugger->points);
  g_hash_table_destroy(debugger->kept_bits);
  arena_free(debugger->arena);
  return succeeded;
}

static bool run_all_inputs(struct debugger *d) {
  const struct options *options = &d->setup->options;
  bool succeeded = true;
  for (unsigned i = 0; i < options->scripts->len && succeeded; i++)
    succeeded = run_script(d, options->scripts->pdata[i]);
  if (succeeded)
    succeeded = run_input(d, &(struct input){.lines = options->commands});
  if (options->batch)
    return succeeded;
  run_input(d, &(struct input){.stream = stdin, .prompts = isatty(STDIN_FILENO)});
  return true;
}

int debugger_run(const struct setup *setup) {
  struct debugger *d = debugger_new(setup);
  bool succeeded = control_open_session(d) && run_all_inputs(d);
  return debugger_free(d) && succeeded ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
