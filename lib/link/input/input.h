/* The first step of a link: reading options and files, and deciding what is kept. */
#ifndef C2XX_LINK_INPUT_H
#define C2XX_LINK_INPUT_H

#include "model.h"

/* open.c */

/* Reads the inputs and decides what is kept. The link lives in `arena`. */
struct link *link_open(const struct link_request *request, struct diagnostics *diag,
                       struct arena *arena, bool keeps_all);

/* paths.c */

/* The existing file that `name` means, or NULL. `near` is the command file that names it, if any.
 */
const char *path_find_input(struct link *link, const char *name, const char *near);
/* Where to write the file that an option calls `name`. */
const char *path_for_output(struct link *link, const char *name);

/* options.c */

/* An input, or else an option whose value is the input's name. */
struct input_item {
  const struct option *option;
  struct link_input input;
  struct location where;
};

void settings_start(struct link *link);
/* From struct word to struct input_item. The caller applies the options as it reaches them. */
GPtrArray *link_options_parse(struct link *link, GPtrArray *words);
void link_option_apply(struct link *link, const struct option *option, struct word value);
/* Lets the request override what the options said. */
void settings_finish(struct link *link);

/* inputs.c */

/* Reads every command file and object, and opens every library. */
void inputs_read(struct link *link);
/* Whether the step's file, library and member fit the object. */
bool step_names_object(const struct step *step, const struct object *object);
/* Whether the whole program may stand for it: it carries IR, and no rule names its file. */
bool object_has_ir(const struct link *link, const struct object *object);

/* objects.c */

/* Takes over `coff`. */
struct object *object_new(struct link *link, struct coff_object *coff, GBytes *contents,
                          const char *file_name, const char *library_name);
/* Adds the object's sections and symbols to the link. */
void object_add(struct link *link, struct object *object);

/* What the object itself defines the symbol as, whether or not that stands. */
struct symbol object_own_definition(struct object *object, const struct coff_symbol *coff);
bool object_definition_is_replaced(const struct object *object, const struct coff_symbol *coff);

/* resolve.c */

const char *resolve_entry_name(const struct link *link);
/* Chooses the entry point, pulls library members and decides which sections are kept. */
void resolve_sections(struct link *link);
/* Reports each undefined symbol that is needed, and points relocations at their sections. */
void resolve_relocations(struct link *link);

/* undefined.c */

/* Reports the undefined symbol that a relocation of `section` refers to. */
void undefined_report(struct link *link, const struct input_section *section,
                      const struct relocation *relocation);
/* Reports those that the options and command files ask for. */
void undefined_check_commands(struct link *link);

/* extents.c */

/* Grows the sections of arrays that are indexed past their ends. */
void extents_apply(struct link *link);
/* Reports each variable that lies across a data page in the layout, and must not. */
void extents_check(struct link *link);

/* replaced.c */

/* Reports the replaced definitions that their library members cannot do without. */
void replaced_check(struct link *link);
/* Also keeps the members' data pages whole. Relocations must be resolved. */
void replaced_apply(struct link *link);

/* helpers.c */

/* Gives sections that run from RAM their own copies of the helpers that they call. */
void helpers_copy(struct link *link);

/* unmaskable.c */

/* Adds to a set the names of the symbols that an unmaskable vector may lead to. */
void unmaskable_find(const struct link *link, GHashTable *names);

/* formats.c */

void formats_request_unlisted(struct link *link, const struct object *object);

#endif
