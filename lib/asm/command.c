/* c2xx-as: one source, with options in the GNU style. */
#include "command.h"

#include "c2xx/command.h"
#include "c2xx/files.h"

#include <stdlib.h>

static const char summary[] = "Assembles TMS320C2xx source, in TI's syntax, to a COFF object.";

static const char examples[] = "Examples:\n"
                               "  c2xx-as vectors.asm -o vectors.obj\n"
                               "  c2xx-as -g -Iinclude -DBOARD=2 --listing=fir.lst fir.asm\n";

bool as_run_job(struct job *job) {
  if (file_is_same(job->source, job->object) ||
      (job->listing && file_is_same(job->source, job->listing))) {
    diag_error(&job->diag, NOWHERE, "'%s' is both the source and an output", job->source);
    return false;
  }
  if (job->listing && g_str_equal(job->listing, job->object)) {
    diag_error(&job->diag, NOWHERE, "'%s' is both the object and the listing", job->object);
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

static bool complete_and_run(struct job *job, char **sources, const char *output) {
  if (g_strv_length(sources) != 1)
    diag_error(&job->diag, NOWHERE, "expected one source file; see --help");
  else if (job->coff_version > COFF_LATEST_VERSION)
    diag_error(&job->diag, NOWHERE, "--coff must be 0, 1 or 2");
  if (job->diag.errors)
    return false;
  g_autofree char *default_object = file_with_extension(file_base_name(sources[0]), ".obj");
  job->source = sources[0];
  job->object = output ? output : default_object;
  return as_run_job(job);
}

int asm_command(char **argv) {
  g_autofree char *output = NULL, *listing = NULL;
  g_auto(GStrv) folders = NULL, defines = NULL;
  gboolean lines = false, labels = false, any_case = false, port = false, pipeline = false;
  gboolean cross_reference = false, quiet = false;
  int version = COFF_LATEST_VERSION;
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
  const struct command_usage usage = {"FILE.asm", summary, examples, .entries = entries};
  int status;
  g_auto(GStrv) sources = command_parse(&usage, argv, &status);
  if (!sources)
    return status;

  struct job job = {
      .diag = {.no_warnings = quiet},
      .options = {.include_folders = (const char *const *)folders,
                  .defines = (const char *const *)defines,
                  .line_numbers = lines,
                  .keep_labels = labels,
                  .ignore_case = any_case,
                  .port = port,
                  .pipeline_warnings = pipeline,
                  .cross_reference = cross_reference},
      .listing = listing,
      .coff_version = version,
  };
  return complete_and_run(&job, sources, output) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
