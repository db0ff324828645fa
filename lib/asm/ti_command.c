/* dspa: the command line of TI's assembler, whose letters may be joined and in either case. */
#include "command.h"

#include "c2xx/command.h"
#include "c2xx/files.h"

#include <stdlib.h>
#include <string.h>

static const char ti_help[] =
    "Usage: dspa [OPTIONS] SOURCE[.asm] [OBJECT[.obj] [LISTING[.lst]]]\n\n"
    "Assembles TMS320C2xx source, with the options of TI's assembler. They may stand anywhere, in\n"
    "either case, and be joined, as in -ls.\n\n"
    "  -c             Turn all symbols to upper case\n"
    "  -dNAME[=VALUE] Set a symbol (default value: 1)\n"
    "  -uNAME         Undo a -d\n"
    "  -g             Record line numbers for the debugger\n"
    "  -hcFILE        Read the file before the source; -hiFILE is the same\n"
    "  -iFOLDER       Look here for included files, before the folders of A_DIR\n"
    "  -l             Write a listing\n"
    "  -x             Write a listing with a table of symbols\n"
    "  -p             As if the source began with .port\n"
    "  -s             Put all labels into the symbol table\n"
    "  -w             Warn of pipeline conflicts\n"
    "  -v2xx, -q      Accepted: there is no other target, and no banner\n"
    "  --help, --version\n\n"
    "Examples:\n"
    "  dspa -v2xx -l -s vectors\n"
    "  dspa fir.asm obj/fir.obj -dTAPS=32 -iinclude\n";

struct ti_line {
  struct job job;
  GPtrArray *files, *folders, *headers, *defines, *undefines;
  bool wants_listing;
  bool was_ignored[UCHAR_MAX + 1];
};

/* False if there is no such flag. */
static bool take_ti_flag(struct ti_line *line, char letter) {
  struct asm_options *options = &line->job.options;
  bool silent;
  const struct {
    char letter;
    bool *flag;
  } flags[] = {{'c', &options->ignore_case},
               {'g', &options->line_numbers},
               {'l', &line->wants_listing},
               {'x', &options->cross_reference},
               {'p', &options->port},
               {'s', &options->keep_labels},
               {'w', &options->pipeline_warnings},
               {'q', &silent}};
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
    if (flags[i].letter == letter) {
      *flags[i].flag = true;
      return true;
    }
  }
  return false;
}

static void ignore_ti_option(struct ti_line *line, char letter, const char *value) {
  if (!line->was_ignored[(unsigned char)letter])
    diag_warning(&line->job.diag, NOWHERE, "option -%c%s is ignored", letter, value);
  line->was_ignored[(unsigned char)letter] = true;
}

static void take_ti_value(struct ti_line *line, char letter, char *value) {
  if (!*value)
    diag_error(&line->job.diag, NOWHERE, "option -%c needs a value", letter);
  else if (letter == 'd')
    g_ptr_array_add(line->defines, value);
  else if (letter == 'u')
    g_ptr_array_add(line->undefines, value);
  else if (letter == 'h')
    g_ptr_array_add(line->headers, value);
  else if (letter == 'i')
    g_ptr_array_add(line->folders, value);
  else if (g_ascii_strcasecmp(value, "2xx") && g_ascii_strcasecmp(value, "24x"))
    diag_error(&line->job.diag, NOWHERE, "-v%s is another processor; only -v2xx is supported",
               value);
}

/* Returns the last argument that the option has used. */
static char **take_ti_option(struct ti_line *line, char **argument) {
  for (char *rest = *argument + 1; *rest;) {
    char letter = g_ascii_tolower(*rest++);
    bool names_header = letter == 'h' && *rest && strchr("cCiI", *rest); /* -hc or -hi */
    rest += names_header;
    if (names_header || strchr("diuv", letter)) {
      bool takes_next = !*rest && argument[1];
      take_ti_value(line, letter, takes_next ? argument[1] : rest);
      return argument + takes_next;
    }
    if (strchr("ab", letter)) {
      ignore_ti_option(line, letter, "");
    } else if (!take_ti_flag(line, letter)) {
      ignore_ti_option(line, letter, rest); /* which may be its value */
      break;
    }
  }
  return argument;
}

static const char *const *finish_defines(struct ti_line *line) {
  for (unsigned i = line->defines->len; i-- > 0;) {
    const char *define = line->defines->pdata[i];
    g_autofree char *name = g_strndup(define, strcspn(define, "="));
    if (g_ptr_array_find_with_equal_func(line->undefines, name, g_str_equal, NULL))
      g_ptr_array_remove_index(line->defines, i);
  }
  g_ptr_array_add(line->defines, NULL);
  return (const char *const *)line->defines->pdata;
}

static const char *const *finish_folders(struct ti_line *line, struct arena *arena) {
  char **folders = file_folders_in_variable("A_DIR");
  for (arena_own(arena, folders, (GDestroyNotify)g_strfreev); *folders; folders++)
    g_ptr_array_add(line->folders, *folders);
  g_ptr_array_add(line->folders, NULL);
  return (const char *const *)line->folders->pdata;
}

/* The file that was named in this place, or else the source's name with another extension. */
static const char *ti_output(struct ti_line *line, struct arena *arena, unsigned place,
                             const char *extension) {
  return arena_own(arena,
                   place < line->files->len ? file_dos_path(line->files->pdata[place], extension)
                                            : file_with_extension(line->job.source, extension),
                   g_free);
}

static bool run_ti(struct ti_line *line, struct arena *arena, char **argv) {
  struct job *job = &line->job;
  for (char **argument = argv + 1; *argument; argument++) {
    if (g_str_has_prefix(*argument, "--"))
      diag_error(&job->diag, NOWHERE, "unknown option %s; see --help", *argument);
    else if (**argument == '-')
      argument = take_ti_option(line, argument);
    else
      g_ptr_array_add(line->files, *argument);
  }
  if (line->files->len < 1 || line->files->len > 3)
    diag_error(&job->diag, NOWHERE,
               "expected a source, and at most an object and a listing; see --help");
  if (job->diag.errors)
    return false;
  job->source = arena_own(arena, file_dos_path(line->files->pdata[0], ".asm"), g_free);
  job->object = ti_output(line, arena, 1, ".obj");
  if (line->wants_listing || job->options.cross_reference || line->files->len == 3)
    job->listing = ti_output(line, arena, 2, ".lst");
  job->options.defines = finish_defines(line);
  g_ptr_array_add(line->headers, NULL);
  job->options.forced_includes = (const char *const *)line->headers->pdata;
  job->options.include_folders = finish_folders(line, arena);
  return as_run_job(job);
}

int asm_ti_command(char **argv) {
  if (command_answers(argv, ti_help))
    return EXIT_SUCCESS;
  struct arena *arena = arena_new();
  struct ti_line line = {.job = {.coff_version = COFF_LATEST_VERSION},
                         .files = arena_ptr_array(arena),
                         .folders = arena_ptr_array(arena),
                         .headers = arena_ptr_array(arena),
                         .defines = arena_ptr_array(arena),
                         .undefines = arena_ptr_array(arena)};
  bool succeeded = run_ti(&line, arena, argv);
  arena_free(arena);
  return succeeded ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
