/* The preprocessor (C11 6.10), in layers that each pull tokens from the one before:
 * source.c, lex.c, directive.c (with include.c, define.c and condition.c), expand.c (with
 * substitute.c), and stream.c, which is what the parser sees. */
#ifndef FRONT_PREPROCESS_H
#define FRONT_PREPROCESS_H

#include "context.h"

enum {
  /* Tokens read and made in one run. This is what stops runaway macros and includes. */
  MAX_TOKENS = 5 * 1000 * 1000,
  BYTES_PER_TOKEN = 32, /* what text counts as against that limit */
  MAX_MACRO_PARAMETERS = 256,
};

/* A removed backslash and newline: where the next line starts in each of the two texts. */
struct splice {
  const char *joined, *original;
};

struct source {
  const char *path;
  const char *original, *joined; /* before and after splicing */
  size_t size_bytes;
  GArray *splices;
  struct name *guard; /* the macro of an #ifndef that spans the file */
  bool is_once;
};

struct lexer {
  struct context *context;
  struct source *source;
  const char *at;
  struct line line;              /* the current one */
  const struct line *saved_line; /* its copy in the arena, once a token is on it */
  const char *line_start;
  unsigned next_splice;
  bool at_line_start;
  bool in_directive; /* a newline is then TOKEN_END */
};

/* A file being read. */
struct inclusion {
  struct lexer lexer;
  struct inclusion *outer;
  unsigned depth;
  unsigned next_folder;        /* where #include_next searches on */
  unsigned outer_conditionals; /* how many were open at its start */
  unsigned outermost_items;    /* tokens and directives outside its conditionals */
  struct name *guard;          /* if the first of them is #ifndef, and has no #else */
};

struct conditional {
  struct token start;
  bool was_taken, has_else;
};

struct preprocessor;

struct macro {
  struct token definition; /* its name in the #define */
  bool is_function_like, is_variadic, is_expanding;
  struct name **parameters;
  struct token *body;
  unsigned parameter_count, body_length;
  /* __LINE__ and its like: turns the name into its value. */
  void (*compute)(struct preprocessor *pp, struct token *token);
};

/* Tokens that are read before any more of the file. */
struct replay {
  GArray *tokens;
  unsigned next;
  struct macro *macro; /* whose expansion this is, or NULL */
  bool is_sealed;      /* reading stops at its end */
};

struct folder {
  const char *path;
  bool is_system;
};

struct preprocessor {
  struct context *context;
  struct features features;
  GPtrArray *files_read;
  GArray *folders;
  GHashTable *sources; /* by absolute path */
  struct inclusion *file;
  const char *base_file;
  GArray *conditionals, *replays;
  GPtrArray *saved_warnings; /* by #pragma GCC diagnostic push */
  GHashTable *saved_macros;  /* by #pragma push_macro: name to GPtrArray */
  GDateTime *build_time;
  size_t token_count;
  unsigned nesting, counter;
  bool in_condition;
};

static inline GArray *token_list_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(struct token));
}

static inline struct token *token_at(const GArray *tokens, unsigned index) {
  return &g_array_index(tokens, struct token, index);
}

/* source.c. `text` must live as long as the arena, and may be changed. */
struct source *source_new(struct context *context, const char *path, char *text);

/* lex.c */
struct lexer lexer_make(struct context *context, struct source *source);
void lex_token(struct lexer *lexer, struct token *token);
/* Reads <name> or "name", in which nothing is an escape or a comment, if one is next. */
bool lex_header_name(struct lexer *lexer, struct token *token);
/* Gives `token` the kind and spelling of the first token of `text`. */
void lex_spelling(struct context *context, const char *text, struct token *token);

/* directive.c */
/* The next token of the files that is neither skipped nor part of a directive. */
void read_file_token(struct preprocessor *pp, struct token *token);
GArray *read_directive_line(struct preprocessor *pp);
void finish_directive(struct preprocessor *pp, const struct token *directive);

/* include.c */
void include_start(struct preprocessor *pp, const struct front_input *input);
void include_directive(struct preprocessor *pp, const struct token *directive);
bool include_exists(struct preprocessor *pp, const GArray *operand, const struct token *at);

/* define.c */
void define_directive(struct preprocessor *pp, const struct token *directive);
/* Reads the name that a directive is about. Reports and returns false if there is none. */
bool read_macro_name(struct preprocessor *pp, struct token *token);

/* predefined.c */
char *predefined_text(struct preprocessor *pp);
char *command_line_text(struct preprocessor *pp);

/* computed.c */
void define_computed_macros(struct preprocessor *pp);

/* condition.c: reads and evaluates the rest of an #if or #elif. */
bool read_condition(struct preprocessor *pp, const struct token *directive);

/* expand.c */
void read_expanded(struct preprocessor *pp, struct token *token);
bool read_left_paren(struct preprocessor *pp);
/* Returns the kind of the token that ends the argument. */
enum token_kind read_argument(struct preprocessor *pp, GArray *argument, bool takes_commas);
GArray *expand_list(struct preprocessor *pp, GArray *tokens);
void replay_clear(void *replay);

/* substitute.c */
/* The body of `macro` with `arguments`, an array of token lists, put in. */
GArray *substitute_arguments(struct preprocessor *pp, const struct macro *macro,
                             const struct token *use, const GPtrArray *arguments);

/* stream.c */
/* Counts tokens against MAX_TOKENS. */
void spend_tokens(struct preprocessor *pp, const struct token *at, size_t count);
/* Turns `token` into the TOKEN_PRAGMA of `words`. */
void make_pragma(struct preprocessor *pp, struct token *token, GArray *words);
/* The text between a string's quotes, with \" and \\ undone. */
char *destringize(struct preprocessor *pp, const struct token *string);

/* print.c */
void append_spellings(GString *out, const struct token *tokens, unsigned count);
void append_quoted(GString *out, const char *text);

#endif
