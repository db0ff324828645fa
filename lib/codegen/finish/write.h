/* Writing the module as assembly. Each function, table and block of variables has a section of its
 * own, which the linker can drop or place by itself. */
#ifndef CODEGEN_WRITE_H
#define CODEGEN_WRITE_H

#include "passes.h"

struct writer {
  struct module *module;
  GString *out;
  GString *notes;      /* for the end of the file */
  GHashTable *sources; /* lines of text by file name */
  const char *debug_file;
  unsigned label_base;     /* of the function at hand */
  struct source_line line; /* of the last instruction written */
};

/* write_module.c */
/* Starts the initialized section "`base`:name", or the user's in place of `base`. Returns its name.
 */
const char *write_section(struct writer *w, const struct symbol *symbol, const char *base);
void write_quoted(GString *out, const char *text);

/* write_code.c */
void write_function(struct writer *w, struct function *fn);

/* write_probes.c */
void write_probes(struct writer *w, const struct function *fn);

/* write_data.c */
void write_data(struct writer *w, struct symbol *symbol);

/* write_debug.c */
void write_debug_symbol(struct writer *w, const struct symbol *symbol);
void write_debug_start(struct writer *w, const struct function *fn);
void write_debug_variables(struct writer *w, const struct function *fn);
void write_debug_end(struct writer *w, const struct function *fn);
/* Marks the start of code for another line of the source. */
void write_line(struct writer *w, const struct function *fn, struct source_line line);

#endif
