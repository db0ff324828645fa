/* The assembler's state, its statements and its messages.
 *
 * The source is read several times. Each pass runs every statement, but only the final one reports
 * errors and records relocations, debug symbols and the listing. A symbol keeps its value from the
 * pass before, which is how forward references work. No size may depend on such a value: it is
 * marked `forward`, and takes the long form of an instruction in every pass. So labels never move.
 */
#ifndef C2XX_ASM_ASSEMBLER_H
#define C2XX_ASM_ASSEMBLER_H

#include "c2xx/asm.h"
#include "scan.h"

/* Limits, far above real use. */
enum {
  MAX_NESTING = 200, /* of includes, macros and loops together; of parentheses; of substitutions */
  MAX_LINE_BYTES = 1 << 16,
  MAX_OBJECT_WORDS = 1 << 24,
  MAX_EXPANSION_LINES = 4000000, /* read from includes, macros and loops, in all passes together */
  MAX_EXPANSION_MIB = 128,       /* likewise, with the text that substitution makes */
};

struct statement {
  struct span label, operation; /* empty if absent */
  bool label_has_colon;
  const char *operands;
};

enum directive_flag {
  OWNS_LABEL = 1 << 0,       /* else the label is defined first, as the current address */
  UNSUBSTITUTED = 1 << 1,    /* only forced substitution applies */
  VERBATIM = 1 << 2,         /* not even that */
  CONDITIONAL = 1 << 3,      /* runs in a block that is skipped, too */
  NOT_IN_STRUCTURE = 1 << 4, /* not between .struct and .endstruct */
  FINAL_PASS_ONLY = 1 << 5,
  EXPANSION_DETAIL = 1 << 6, /* hidden by .drnolist */
  UNLISTED = 1 << 7,
  TAKES_BLOCK = 1 << 8, /* the lines up to its closing directive */
};

struct directive {
  const char *name;
  void (*run)(struct assembler *as, int variant);
  int variant;
  unsigned flags;
};

/* The state that each pass starts afresh. */
struct pass {
  unsigned number; /* from 1 */
  bool is_final;
  unsigned unknown_symbols; /* set to a value that is unknown */
  GHashTable *macros, *substitutions;
  unsigned expansions, local_block;
  struct section *section;
  uint32_t total_words;
  struct structure *structure; /* being declared */
  bool port, has_mapped_registers;
  bool is_repeating;         /* the last instruction was RPT */
  unsigned words_after_norm; /* that may not yet use its AR */
};

struct assembler {
  struct diagnostics *diag;
  const struct asm_options *options;
  struct arena *arena;
  struct coff_object *object;
  struct pass pass;
  bool stopped;
  unsigned errors, warnings;

  GArray *frames;     /* of struct frame, the innermost last */
  GArray *conditions; /* of struct condition in conditions.c */
  GHashTable *files;  /* path to text */
  size_t expansion_lines, expansion_bytes;

  /* The current statement. The scanner is `at` a place in `line`. */
  GString *raw_line, *expanded_line;
  const char *line, *at;
  struct statement statement;
  bool failed; /* only its first error is reported */

  GHashTable *directives, *spellings; /* by name, in lower case */
  GHashTable *symbols, *sections;
  GPtrArray *symbol_list, *section_list; /* in order of appearance */
  GArray *fixups;
  GString *scratch; /* for the key of one lookup */
  struct debug *debug;
  struct listing *listing; /* or NULL */
};

/* messages.c. `at` points into the current line, or is NULL. */

struct location as_location(const struct assembler *as, const char *at);
void as_error(struct assembler *as, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void as_warning(struct assembler *as, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* An error that is reported in any pass, and ends the assembly. */
void as_stop(struct assembler *as, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
extern const struct directive as_message_directives[];

/* statement.c */

void as_index_directives(struct assembler *as);
struct statement as_split(struct assembler *as, const char *line);
void as_run_line(struct assembler *as);

#endif
