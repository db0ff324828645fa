/* What the preprocessor and the parser share: names, tokens, literals and messages. */
#ifndef FRONT_CONTEXT_H
#define FRONT_CONTEXT_H

#include "c2xx/arena.h"
#include "c2xx/ast_query.h"
#include "c2xx/front.h"

/* Of brackets, blocks, declarators, includes and macro calls. C11 5.2.4.1 asks for 127 at most. */
enum { MAX_NESTING = 256 };

/* Constants are worked out in the width of the widest type. */
enum { VALUE_BITS = 64 };

enum { ASCII_MAX = 0x7F };

enum token_kind {
  TOKEN_END, /* of the input, a directive or a list of tokens */
  TOKEN_NAME,
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  TOKEN_HEADER_NAME,
  TOKEN_OTHER,     /* a stray byte, or a quote with no end and the rest of its line */
  TOKEN_PARAMETER, /* in a macro's body */
  TOKEN_PRAGMA,    /* a whole #pragma or _Pragma */
#define PUNCTUATOR(kind, text) TOKEN_##kind,
#define KEYWORD(kind, text) TOKEN_##kind,
#include "tokens.def"
  TOKEN_KIND_COUNT,
};

/* An identifier. There is one for each spelling, and it holds what the spelling now means. */
struct name {
  const char *text;
  size_t length;
  enum token_kind keyword; /* or TOKEN_NAME */
  struct macro *macro;
  struct binding *ordinary, *tag, *label;
  struct symbol *linked;           /* the symbol with linkage, in scope or not */
  struct attributes *from_pragmas; /* what pragmas say about it */
  const void *missed_in; /* the function or unit where it was last reported as undeclared */
};

/* One line of one inclusion of a file. */
struct line {
  const char *file, *text;
  unsigned number;
  bool is_system;
  const struct line *included_from;
};

struct token {
  enum token_kind kind;
  bool starts_line, follows_space;
  bool is_painted;  /* never to be expanded (C11 6.10.3.4) */
  const char *text; /* not terminated */
  unsigned length, column;
  const struct line *line;
  const struct expansion *expansion; /* the macro call whose body it is from, or NULL */
  const struct warning_levels *warnings;
  union {
    struct name *name;
    unsigned parameter;
    const struct token *words; /* of a pragma, up to a TOKEN_END */
  };
};

struct expansion {
  struct token use;         /* the macro's name */
  const struct token *root; /* the outermost use, which is in no macro's body */
};

/* For "%.*s". */
#define SPELLING(token) (int)(token)->length, (token)->text

enum warning {
#define WARNING(constant, name, group, help) WARN_##constant,
#include "warnings.def"
  WARNING_COUNT,
};

/* Never changed once a token points to it. */
struct warning_levels {
  bool is_on[WARNING_COUNT];
  enum { AS_USUAL, AS_ERROR, AS_WARNING } severity[WARNING_COUNT];
};

struct context {
  struct arena *arena;
  const struct front_options *options;
  struct diagnostics *diag;
  GHashTable *names;
  const struct warning_levels *warnings; /* for the tokens to come */
  const struct line *last_inclusion;     /* the includes that the last message listed */
  unsigned warning_count;
  bool last_was_dropped; /* so its notes are too */
  bool is_muted;         /* while the parser is lost */
  bool has_stopped;      /* by a fatal error: no more tokens or messages */
};

/* context.c */

struct context context_make(struct arena *arena, const struct front_options *options,
                            struct diagnostics *diag);
/* Whether C89's rules hold where they differ from C11's. */
bool context_is_c89(const struct context *context);
struct name *name_intern(struct context *context, const char *text, size_t length);
struct name *name_of(struct context *context, const char *text);
const char *token_kind_spelling(enum token_kind kind);
bool token_is(const struct token *token, const char *spelling);
/* The token itself, or the use of the outermost macro that made it. */
const struct token *token_root(const struct token *token);
struct location token_location(const struct token *token);

/* report.c */

void report_error(struct context *context, const struct token *at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* An error after which going on is pointless. */
void report_fatal(struct context *context, const struct token *at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void report_warning(struct context *context, enum warning warning, const struct token *at,
                    const char *format, ...) G_GNUC_PRINTF(4, 5);
/* An error, but only a warning under --legacy. */
void report_sloppy(struct context *context, const struct token *at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void report_note(struct context *context, struct location where, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* warnings.c */

const char *warning_name(enum warning warning);
struct warning_levels warning_defaults(bool is_legacy);
/* Applies what follows a -W. Returns false if it means nothing. */
bool warning_apply(struct warning_levels *levels, const char *option);

/* literal.c. Each decoder reports what is wrong and carries on. */

struct integer_literal {
  uint64_t value;
  bool is_decimal, is_unsigned;
  unsigned long_count;
};

bool literal_is_floating(const struct token *number);
struct integer_literal literal_integer(struct context *context, const struct token *number);
float literal_floating(struct context *context, const struct token *number, enum type_kind *kind);
/* The type of the elements of a string or character constant, by its prefix. */
enum type_kind literal_element_kind(const struct token *token);
/* Appends the characters between the quotes to `units`, an array of uint32_t. */
void literal_decode(struct context *context, const struct token *token, GArray *units);
int64_t literal_character(struct context *context, const struct token *token);

/* operation.c */

struct binary_operator {
  enum expr_kind operation;
  unsigned precedence; /* from 1 for ||; 0 for assignments and for other tokens */
  bool assigns;
};

struct binary_operator operator_of(enum token_kind kind);
bool comparison_holds(enum expr_kind comparison, bool is_less, bool is_equal, bool is_greater);
/* Arithmetic or a comparison. It wraps, and gives some value even where C gives none. */
uint64_t operation_apply(enum expr_kind operation, uint64_t a, uint64_t b, bool is_signed);

/* preprocess/ */

/* Whether __has_attribute or __has_builtin holds for a name. */
struct features {
  bool (*has_attribute)(const char *name);
  bool (*has_builtin)(const char *name);
};

/* The result lives in the context's arena. */
struct preprocessor *preprocessor_new(struct context *context, const struct front_input *input,
                                      struct features features);
/* Keywords are still TOKEN_NAME. At the end, TOKEN_END comes for ever. */
void preprocessor_next(struct preprocessor *pp, struct token *token);
void preprocessor_print_text(struct preprocessor *pp, GString *out);
void preprocessor_print_macros(struct preprocessor *pp, GString *out);

/* parse/ */

bool parser_has_attribute(const char *name);
bool parser_has_builtin(const char *name);
void parse_unit(struct context *context, struct preprocessor *pp, struct unit *unit);

#endif
