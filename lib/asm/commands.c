/* The commands: c2xx-as, and dspa with the command line of TI's assembler. Both fill in one job. */
#include "c2xx/asm.h"
#include "c2xx/command.h"
#include "c2xx/files.h"

#include <stdlib.h>
#include <string.h>

struct job {
  struct diagnostics diag;
  struct asm_options options;
  const char *source, *object, *listing; /* the last may be NULL */
  unsigned coff_version;
};

static bool run(struct job *job) {
  if (file_is_same(job->source, job->object) ||
      (job->listing && file_is_same(job->source, job->listing))) {
    diag_error(&job->diag, NOWHERE, "'%s' is both the source and an output", job->source);
    return false;
  }
  g_autoptr(GString) listing = job->options.listing = job->listing ? g_string_new(NULL) : NULL;
  g_autoptr(coff_object) object = asm_assemble_file(&job->diag, &job->options, job->source);
  if (listing && listing->len && !file_write(&job->diag, job->listing, listing->str, listing->len))
    return false;
  if (object)
    object->version = job->coff_version;
  return object && coff_write(&job->diag, object, job->object);
}

int asm_command(char **argv) {
  g_autofree char *output = NULL, *listing = NULL;
  g_auto(GStrv) folders = NULL, defines = NULL;
  gboolean lines = false, labels = false, any_case = false, port = false, pipeline = false;
  gboolean cross_reference = false, quiet = false;
  int version = 2;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       "Write the object here (default: NAME.obj)", "FILE"},
      {"include-folder", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &folders,
       "Look here for included files", "FOLDER"},
      {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &defines, "Set a symbol (default value: 1)",
       "NAME[=VALUE]"},
      {"debug", 'g', 0, G_OPTION_ARG_NONE, &lines, "Record line numbers for the debugger", NULL},
      {"keep-labels", 's', 0, G_OPTION_ARG_NONE, &labels, "Put all labels into the symbol table",
       NULL},
      {"listing", 'l', 0, G_OPTION_ARG_FILENAME, &listing,
       "Write a listing (-: to standard output)", "FILE"},
      {"cross-reference", 'x', 0, G_OPTION_ARG_NONE, &cross_reference,
       "End the listing with a table of symbols", NULL},
      {"ignore-case", 0, 0, G_OPTION_ARG_NONE, &any_case, "Turn all symbols to upper case", NULL},
      {"port", 0, 0, G_OPTION_ARG_NONE, &port, "As if the source began with .port", NULL},
      {"warn-pipeline", 0, 0, G_OPTION_ARG_NONE, &pipeline, "Warn of conflicts after NORM", NULL},
      {"no-warnings", 'w', 0, G_OPTION_ARG_NONE, &quiet, "Show no warnings", NULL},
      {"coff", 0, 0, G_OPTION_ARG_INT, &version, "Write COFF0, COFF1 or COFF2 (default)", "0|1|2"},
      {0},
  };
  const struct command_usage usage = {
      "FILE.asm", "Assembles TMS320C2xx source, in TI's syntax, to a COFF object.",
      "Examples:\n"
      "  c2xx-as vectors.asm -o vectors.obj\n"
      "  c2xx-as -g -Iinclude -DBOARD=2 --listing=fir.lst fir.asm\n",
      .entries = entries};
  int status;
  g_auto(GStrv) sources = command_parse(&usage, argv, &status);
  if (!sources)
    return status;

  struct job job = {
      .diag = {.no_warnings = quiet},
      .options = {(const char *const *)folders, (const char *const *)defines, .line_numbers = lines,
                  .keep_labels = labels, .ignore_case = any_case, .port = port,
                  .pipeline_warnings = pipeline, .cross_reference = cross_reference},
      .source = sources[0],
      .listing = listing,
      .coff_version = version,
  };
  if (g_strv_length(sources) != 1)
    diag_error(&job.diag, NOWHERE, "expected one source file; see --help");
  else if (job.coff_version > 2)
    diag_error(&job.diag, NOWHERE, "--coff must be 0, 1 or 2");
  if (job.diag.errors)
    return EXIT_BAD_INPUT;
  g_autofree char *base_name = g_path_get_basename(job.source);
  g_autofree char *default_object = file_with_extension(base_name, ".obj");
  job.object = output ? output : default_object;
  return run(&job) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

static const char ti_help[] =
    "Usage: dspa [OPTIONS] SOURCE[.asm] [OBJECT[.obj] [LISTING[.lst]]]\n\n"
    "Assembles TMS320C2xx source, with the options of TI's assembler. They may stand anywhere, in\n"
    "either case, and be joined, as in -ls.\n\n"
    "  -c             Turn all symbols to upper case\n"
    "  -dNAME[=VALUE] Set a symbol (default value: 1)\n"
    "  -uNAME         Undo a -d\n"
    "  -g             Record line numbers for the debugger\n"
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
  GPtrArray *files, *folders, *defines, *undefines;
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

/* Returns the last argument that the option has used. */
static char **take_ti_option(struct ti_line *line, char **argument) {
  for (char *rest = *argument + 1; *rest;) {
    char letter = g_ascii_tolower(*rest++);
    if (take_ti_flag(line, letter))
      continue;
    if (!strchr("diuv", letter)) {
      bool is_flag = strchr("ab", letter); /* what follows any other letter may be its value */
      ignore_ti_option(line, letter, is_flag ? "" : rest);
      rest += is_flag ? 0 : strlen(rest);
      continue;
    }
    char *value = *rest || !argument[1] ? rest : *++argument;
    if (!*value)
      diag_error(&line->job.diag, NOWHERE, "option -%c needs a value", letter);
    else if (letter != 'v')
      g_ptr_array_add(letter == 'd'   ? line->defines
                      : letter == 'i' ? line->folders
                                      : line->undefines,
                      value);
    else if (g_ascii_strcasecmp(value, "2xx"))
      diag_error(&line->job.diag, NOWHERE, "-v%s is another processor; only -v2xx is supported",
                 value);
    break;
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
  job->options.include_folders = finish_folders(line, arena);
  return run(job);
}

int asm_ti_command(char **argv) {
  if (command_answers(argv, ti_help))
    return EXIT_SUCCESS;
  struct arena *arena = arena_new();
  struct ti_line line = {{.coff_version = 2},
                         arena_ptr_array(arena),
                         arena_ptr_array(arena),
                         arena_ptr_array(arena),
                         .undefines = arena_ptr_array(arena)};
  bool succeeded = run_ti(&line, arena, argv);
  arena_free(arena);
  return succeeded ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
