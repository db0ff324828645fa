/* Linker command files, parsed: options and file names, MEMORY, SECTIONS and assignments. */
#ifndef C2XX_LINK_SCRIPT_H
#define C2XX_LINK_SCRIPT_H

#include "c2xx/arena.h"
#include "c2xx/diag.h"
#include "c2xx/infix.h"

#include <stdint.h>

/* For a trial: prints nothing, being past the limit, but counts on from there. */
#define SILENT_DIAGNOSTICS ((struct diagnostics){.errors = DIAG_MAX_ERRORS + 1})

enum {
  SCRIPT_MAX_PAGE = 255,
  SCRIPT_MAX_NESTING = 200,
  SCRIPT_MAX_RANGES = 1000,
  SCRIPT_MAX_RULES = 4000,
  SCRIPT_MAX_INPUT_STEPS = 20000,
  NO_PAGE = -1
};

enum expression_kind {
  EXPRESSION_NUMBER,
  EXPRESSION_SYMBOL,
  EXPRESSION_DOT, /* the run address reached in an output section */
  EXPRESSION_BINARY,
  EXPRESSION_ALIGN, /* the left operand, raised to a multiple of the right one */
};

struct expression {
  enum expression_kind kind;
  struct location where;
  int32_t number;
  const char *name;
  enum infix_operation operation;
  struct expression *left, *right;
  unsigned depth; /* of the tree below */
};

/* `a += b` is held as `a = a + b`. */
struct assignment {
  struct location where;
  const char *name; /* NULL for "." */
  struct expression *value;
};

enum {
  RANGE_READ = 1,
  RANGE_WRITE = 2,
  RANGE_INITIALIZE = 4,
  RANGE_EXECUTE = 8,
  RANGE_ALL_ATTRIBUTES = 15
};
#define RANGE_ATTRIBUTE_LETTERS "RWIX"

struct range {
  struct location where;
  const char *name;
  unsigned page, origin, size_words;
  unsigned attributes;
  bool has_fill;
  uint16_t fill;
};

/* Where something loads, or runs. With no address and no ranges, it is anywhere on the page. */
struct target {
  bool is_given, has_address;
  unsigned address;
  int page;                              /* or NO_PAGE */
  GPtrArray *range_names;                /* in order of preference */
  unsigned attributes;                   /* that the range must have */
  bool may_split;                        /* written ">>" */
  unsigned alignment_words, block_words; /* 0: none */
};

/* One item between the braces of an output section: an assignment, or else a choice of inputs. */
struct step {
  struct location where;
  struct assignment *assignment;
  const char *file;         /* may hold wildcards; of a library, it stands for all members */
  bool is_library;          /* written -lFILE */
  const char *member;       /* written FILE<MEMBER>, or NULL */
  GPtrArray *section_names; /* empty: all */
};

/* LOAD_START(symbol) and its kin. */
enum measure { MEASURE_START, MEASURE_END, MEASURE_SIZE };
struct rule_symbol {
  struct location where;
  const char *name;
  enum measure measure;
  bool of_load;
};

enum rule_kind { RULE_SECTION, RULE_GROUP, RULE_UNION };

struct rule {
  struct location where;
  enum rule_kind kind;
  const char *name;
  struct target load, run; /* if only one is given, it is both */
  uint32_t type_flags;     /* COFF_DSECT, COFF_NOLOAD, COFF_COPY or 0 */
  bool has_fill;
  uint16_t fill;
  GPtrArray *steps;   /* of a section: struct step */
  GPtrArray *members; /* of a GROUP or UNION: struct rule */
  GPtrArray *symbols; /* of struct rule_symbol */
};

/* An option, its value or a file name. */
struct word {
  struct location where;
  const char *text;
};

struct script {
  struct arena *arena;
  GPtrArray *ranges, *rules;
  GPtrArray *assignments; /* those outside any output section */
  bool has_memory;
  unsigned rule_count; /* members included */

  /* Indexes over the above, in the order written. */
  GPtrArray *input_steps; /* each struct step that chooses inputs */
  GPtrArray *symbol_uses; /* each struct expression that is a symbol */
  GPtrArray *definitions; /* of struct word: each name that is given a value */
  GHashTable *constants;  /* name to int32_t, for those whose value is known already */
};

struct script *script_new(struct arena *arena);
struct rule *script_new_rule(struct script *script, const char *name, struct location where);

/* Adds the directives of `text`, which must last as long as the script, and returns its options and
 * file names as struct word. Stops at the first error and then returns NULL. */
GPtrArray *script_parse(struct script *script, struct diagnostics *diag, const char *file_name,
                        const char *text);

/* 400, 0x190, 190h, 0620 (octal), 620q or 110010000b. */
bool script_parse_number(const char *text, uint32_t *value);

/* What an expression needs from outside. */
struct environment {
  bool (*find_symbol)(void *context, const char *name, int32_t *value);
  void *context;
  const unsigned *dot; /* NULL outside an output section */
};

/* Returns false after reporting why there is no value. Arithmetic wraps at 32 bits. */
bool script_evaluate(const struct expression *expression, const struct environment *environment,
                     struct diagnostics *diag, int32_t *value);

#endif
