/* The build plan, and the parts of the driver that make it and carry it out.
 *
 * c2xx-cc's options are the only ones that set the plan. TI's dialect, from dspcl or a project
 * file, is first translated into them. */
#ifndef C2XX_DRIVER_PLAN_H
#define C2XX_DRIVER_PLAN_H

#include "c2xx/coff.h"
#include "c2xx/files.h"
#include "c2xx/link.h"
#include "c2xx/place.h"

#include <llvm-c/Types.h>

/* Where to stop, in the order of the pipeline. */
enum stage {
  STAGE_DEPENDENCIES,
  STAGE_PREPROCESS,
  STAGE_CHECK,
  STAGE_TREE,
  STAGE_RAW_IR,
  STAGE_IR,
  STAGE_ASSEMBLY,
  STAGE_OBJECT,
  STAGE_LIBRARY,
  STAGE_IMAGE,
};

enum { LEVEL_DEFAULT = 2, LEVEL_ONE_UNIT = 3, LEVEL_WHOLE_PROGRAM = 4 };

/* How a source is translated. In a project this may differ from file to file. The lists are of
 * strings and end in NULL. */
struct settings {
  unsigned level;
  bool level_is_given, for_space, debug, legacy;
  bool no_inline, split_sections, interleave_source, reserve_ar6, reserve_ar7;
  unsigned max_repeat;
  const char *print_after;

  GPtrArray *include_folders, *system_folders, *macros, *forced_includes, *warnings;
  GPtrArray *late_folders; /* searched after the runtime's headers, which must hide TI's */
  bool no_standard_includes, no_warnings, warnings_are_errors;
  bool c89, gnu89_inline, unsigned_char, trigraphs, no_line_markers, list_macros;

  GPtrArray *assembler_macros, *assembler_includes;
  bool listing, cross_reference, keep_labels, ignore_case, port, pipeline_warnings;

  bool keep_assembly, keep_object;
  const char *assembly_folder, *object_folder;
};

enum input_kind {
  INPUT_BY_EXTENSION, /* only as a request */
  INPUT_C,
  INPUT_IR,
  INPUT_ASSEMBLY,
  INPUT_LINKER_FILE,
  INPUT_LIBRARY,
  INPUT_LINKER_ARGUMENT,
};

struct input {
  enum input_kind kind;
  const char *name; /* as it was given; outputs are named after it */
  const char *path; /* as it is on disk */
  const struct settings *settings;
};

struct dependency_options {
  bool wanted, omit_system_headers, phony_targets;
  const char *path, *target;
};

struct plan {
  struct arena *arena; /* owns all that the plan points to */
  struct diagnostics diag;
  bool failed_earlier; /* before `diag` was last reset */

  enum stage stage;
  GPtrArray *inputs;         /* of struct input, in link order */
  enum input_kind next_kind; /* -x */
  struct settings *settings;
  GPtrArray *settings_words; /* the options that went into `settings` */
  const char *output_path;
  const char *assembly_extension, *object_extension, *preprocessed_extension;
  bool has_dos_names; /* dspcl or a project: the letter case of an output does not matter */
  bool whole_program; /* --whole-program */
  struct dependency_options dependencies;
  bool verifies;
  const char *verify_path;
  struct json_t *verified;

  const char *device_name;
  struct link_request link; /* but for its inputs, device and folders */
  GPtrArray *library_folders;
  struct place_options placement;
  const struct source_profile *counts; /* of the placement's profiles, or NULL */
  bool no_start_files, print_totals;
  bool fits;             /* --fit */
  unsigned budget_words; /* its number, or 0 */
  const char *fit_report_path;

  const char *project_path, *project_config;
  GHashTable *ignored_options; /* those that have been reported */
  bool wants_help, wants_version, is_verbose, wants_warning_list;

  LLVMContextRef context;
  GPtrArray *files_read; /* since the last dependency file */
};

/* plan.c */
struct plan *plan_new(void);
void plan_free(struct plan *plan);
struct settings *settings_new(struct plan *plan);
GPtrArray *string_list_new(struct plan *plan);
const char *const *string_list(const GPtrArray *list);
/* Names of sources are looked up from plan->link.base_folder. */
const struct input *plan_add_input(struct plan *plan, enum input_kind kind, const char *name,
                                   const struct settings *settings);
bool input_is_source(const struct input *input);
bool input_has_ir(const struct input *input);
/* Starts a step with its own count of errors, and with the warning options of `settings`. */
void plan_begin_step(struct plan *plan, const struct settings *settings);
bool plan_has_failed(const struct plan *plan);
void plan_report_ignored(struct plan *plan, struct location where, const char *option,
                         const char *reason);

/* words.c: each appends to `words`. */
void words_split(struct plan *plan, const char *text, GPtrArray *words);
/* Replaces each word that is `prefix` and a file name by the words in that file. */
void words_expand(struct plan *plan, const char *prefix, const char *const *arguments,
                  GPtrArray *words);

/* options.c */
void cc_options_parse(struct plan *plan, struct settings *settings, const char *const *words);
void cc_options_describe(GString *out);

/* ti_options.c */
void ti_settings_set_defaults(struct settings *settings);
void ti_options_parse(struct plan *plan, struct settings *settings, struct location where,
                      const char *const *words);
void ti_options_parse_command(struct plan *plan, const char *const *arguments);
void ti_options_describe(GString *out);

/* verify_report.c */
/* The array that the back end adds its results to; NULL without --verify. */
struct json_t *verify_results(struct plan *plan);
void verify_write_report(struct plan *plan);

/* project_file.c */
struct project_line {
  const char *section, *key, *value;
  struct location where;
};
/* An array of struct project_line in `arena`, or NULL after an error. */
GArray *project_file_parse(struct arena *arena, struct diagnostics *diag, const char *path,
                           const char *text);

/* project.c: adds the project's files and options to the plan. */
void project_load(struct plan *plan);

/* paths.c: the results live in the plan. */
/* `name` without its folder and extension, in `folder` (NULL: the current one), as a new file. */
const char *path_derive(struct plan *plan, const char *folder, const char *name,
                        const char *extension);
const char *path_with_extension(struct plan *plan, const char *path, const char *extension);
/* The file or folder that a name from another machine means, or NULL. */
const char *path_find(struct plan *plan, const char *name);
/* Likewise for one that need not exist yet. */
const char *path_to_create(struct plan *plan, const char *name);

/* outputs.c */
/* Reports the outputs that options name, if they are inputs or the same file. */
void output_check_names(struct plan *plan);
bool output_make_folder(struct plan *plan, const char *folder);
bool output_write(struct plan *plan, const char *path, const void *data, size_t size_bytes);
bool output_write_text(struct plan *plan, const char *path, const char *text);
/* Writes a file that is named after `name` into `folder`, which is made if need be. */
bool output_keep(struct plan *plan, const char *folder, const char *name, const char *extension,
                 const void *data, size_t size_bytes);
/* The make rule of `product`, from plan->files_read, which it empties. */
const char *output_dependency_rule(struct plan *plan, const char *product);
void output_write_dependencies(struct plan *plan, const char *product);

/* translate.c: the stages. Each returns NULL after reporting errors; results live in the plan, but
 * for modules, which the caller disposes of. */
struct translation {
  const char *name; /* of the source, or of the image for a whole program */
  const struct settings *settings;
  unsigned level;
  const char *const *outside_names; /* not NULL if the module is the whole program */
  const char *const *unmaskable_names;
  unsigned daram_words, ram_words;
  bool has_standard_runtime, initializes_before_main;
};
/* What the front end alone gives at the plan's stage: preprocessed text, nothing, or the tree. */
const char *translate_to_text(struct plan *plan, const struct input *source);
LLVMModuleRef translate_to_ir(struct plan *plan, const struct input *source);
void translate_optimize(struct plan *plan, LLVMModuleRef module,
                        const struct translation *translation);
const char *translate_to_assembly(struct plan *plan, LLVMModuleRef module,
                                  const struct translation *translation);
/* Takes an unoptimized module all the way. At -O4 the object carries it too. */
GBytes *translate_to_object(struct plan *plan, LLVMModuleRef module,
                            const struct translation *translation);
GBytes *translate_source_to_object(struct plan *plan, const struct input *source);
struct translation translation_of(const struct input *source);
/* Moves `module` into `*unit`, which may be NULL at first. */
bool translate_merge(struct plan *plan, LLVMModuleRef *unit, LLVMModuleRef module);
/* The object as a file would hold it; NULL if there is none, or after any error of this step. */
GBytes *translate_to_bytes(struct plan *plan, const struct coff_object *object);

/* assemble.c: each returns NULL after reporting errors. The caller frees the object. */
struct coff_object *assemble_generated(struct plan *plan, const char *text,
                                       const struct translation *translation);
struct coff_object *assemble_source(struct plan *plan, const struct input *source);

/* link_time.c */
/* An object with the module's symbols and IR, and no code. */
GBytes *link_time_placeholder(struct plan *plan, LLVMModuleRef module, const char *name);
void link_time_store_ir(struct coff_object *object, GBytes *bitcode);
LLVMModuleRef link_time_load_ir(struct plan *plan, const char *name, GBytes *contents);
/* One unoptimized module for all of survey->ir_objects, or NULL. */
LLVMModuleRef link_time_merge(struct plan *plan, const struct link_survey *survey);
struct translation link_time_translation(struct plan *plan, const struct link_survey *survey,
                                         unsigned level);

/* fit.c */
/* Once all options are read: makes the level what --fit needs. */
void fit_settle_options(struct plan *plan);
/* The object for `program`, which may be NULL, as --fit chooses it. May turn placement off. */
GBytes *fit_compile(struct plan *plan, LLVMModuleRef program,
                    const struct translation *translation);

/* build.c and image.c */
void build_run(struct plan *plan);
void build_image(struct plan *plan);
void build_library(struct plan *plan);

#endif
