/* The parser: recursive descent that checks types and folds constants as it builds each node.
 *
 * After a syntax error the parser is lost: it sees only TOKEN_END and says nothing, so that every
 * rule returns, until a statement or declaration recovers. After an error of meaning the node has
 * TYPE_ERROR, about which nothing more is said.
 *
 * This header has the state, the tokens and the scopes. Each folder beside it has its own. */
#ifndef FRONT_PARSE_PARSER_H
#define FRONT_PARSE_PARSER_H

#include "context.h"
#include "type.h"

enum format_style { FORMAT_NONE, FORMAT_PRINTF, FORMAT_SCANF };

/* What __attribute__, keywords and pragmas say about a declaration. */
struct attributes {
  unsigned flags; /* of enum attribute */
  unsigned align_words;
  const char *section, *alias;
  enum format_style format;
  unsigned format_index; /* from 1 */
  const struct token *at;
};

/* A symbol, with what only the parser needs to know. Every symbol is made as one. */
struct entity {
  struct symbol symbol;
  const struct token *token;
  struct attributes attributes;   /* all so far; the symbol has the resolved ones */
  unsigned farthest_words;        /* the end of the farthest access at a constant offset */
  unsigned use_count;             /* mentions, less those that only set it */
  unsigned char viewed_as;        /* of a pointer to void: the enum contents that it is cast to */
  bool is_implicit;               /* declared only by a call */
  bool needs_external_definition; /* a declaration lacks `inline`, or has `extern` (6.7.4) */
  bool is_listed;                 /* in unit.symbols */
};

static inline struct entity *entity_of(const struct symbol *symbol) {
  return (struct entity *)symbol;
}

/* What a name means in one scope and one name space. */
struct binding {
  struct binding **slot; /* in the name */
  struct binding *hidden, *next_in_scope;
  unsigned depth;
  union {
    struct symbol *symbol;
    const struct type *type; /* of a tag */
    struct target *target;
  };
};

struct scope {
  struct scope *outer;
  struct binding *bindings; /* the latest first */
  unsigned depth;           /* 0 at file scope */
};

/* A statement expression, which a jump may leave but not enter. */
struct enclosure {
  struct enclosure *outer;
};

/* The function being defined. */
struct definition {
  struct function *function;
  GPtrArray *targets; /* the named labels */
  struct scope labels;
  GArray *jumps;               /* to the named labels */
  struct enclosure *enclosure; /* or NULL */
  struct switch_state *in_switch;
  bool can_break, can_continue;
  bool lacks_type; /* old code leaves the result's type out where it means void */
  /* For computed goto */
  struct target *dispatch;
  struct expr *destination;
  unsigned address_count;
};

/* What pragmas set for the definitions after them. */
struct defaults {
  const char *code_section, *rodata_section, *rwdata_section, *zidata_section;
  unsigned goal; /* ATTRIBUTE_TIME, ATTRIBUTE_SPACE or 0 */
};

struct parser {
  struct context *context;
  struct arena *arena;
  struct preprocessor *pp;
  struct unit *unit;

  const struct token *token, *previous;
  struct lexeme *first, *current; /* pragmas lie from the first up to the current one */
  int brace_depth, paren_depth;
  bool is_lost;

  struct scope *scope;
  struct definition *definition; /* or NULL */
  unsigned nesting, statement_depth;
  unsigned tallest;     /* the greatest height of an expression so far; see measure_start */
  unsigned unevaluated; /* above 0 in sizeof, and in the dead arm of a constant condition */
  bool in_static_initializer;
  GArray *doubts;                /* of struct doubt, in this external declaration */
  unsigned first_argument_doubt; /* the first of them in the arguments that were read last */

  struct defaults defaults;
  GArray *saved_defaults;
  GPtrArray *pragma_names;
  unsigned unroll, most_iterations; /* for the next loop */
  GHashTable *strings;
  unsigned unique_count;
  size_t item_count; /* of all initializers */
};

/* cursor.c */

void cursor_start(struct parser *p);
const struct token *peek_second(struct parser *p);
/* Returns the token that it has passed. */
const struct token *take_token(struct parser *p);
bool accept_token(struct parser *p, enum token_kind kind);
bool expect_token(struct parser *p, enum token_kind kind);
/* Returns NULL, and is lost, if no name is next. */
const struct token *expect_name(struct parser *p, const char *what);
/* Whether a list goes on, rather than ending in `close` or TOKEN_END. */
bool is_before(const struct parser *p, enum token_kind close);
/* Reports that `what` was expected, and is lost. */
void syntax_error(struct parser *p, const char *what);
/* If lost, skips to the end of the statement or declaration that began at this depth. */
void parser_recover(struct parser *p, int brace_depth);
/* Takes the ')' of a '(' at this depth; if lost, skips to it. */
void close_paren(struct parser *p, int paren_depth);
/* Called on entering each recursive rule, with parser_unnest on leaving it. */
void parser_nest(struct parser *p);
void parser_unnest(struct parser *p);
const char *type_text(struct parser *p, const struct type *type);

#define ERROR(p, ...) report_error((p)->context, __VA_ARGS__)
#define SLOPPY(p, ...) report_sloppy((p)->context, __VA_ARGS__)
#define WARN(p, ...) report_warning((p)->context, __VA_ARGS__)
#define NOTE(p, ...) report_note((p)->context, __VA_ARGS__)

/* scope.c */

void scope_enter(struct parser *p, struct scope *scope);
/* Enters a scope again, with the bindings that it had when it was left. */
void scope_reenter(struct parser *p, struct scope *scope);
void scope_leave(struct parser *p);
void scope_unbind(const struct scope *scope);
struct binding *bind_in(struct parser *p, struct scope *scope, struct binding **slot);
bool is_in_current_scope(const struct parser *p, const struct binding *binding);
struct symbol *symbol_named(const struct token *token);
bool is_typedef_name(const struct token *token);
/* Bound to nothing. It is named if `at` is a name. */
struct symbol *symbol_new(struct parser *p, enum symbol_kind kind, const struct token *at,
                          const struct type *type);
/* Binds a symbol that has no linkage to its name. */
void symbol_bind(struct parser *p, struct symbol *symbol);
/* Makes `to` the place of the symbol in messages. */
void symbol_move(struct symbol *symbol, const struct token *to);
void symbol_list_in_unit(struct parser *p, struct symbol *symbol);
void symbol_list_in_function(struct parser *p, struct symbol *symbol);
struct symbol *unnamed_automatic(struct parser *p, const struct token *at, const struct type *type);
struct symbol *unnamed_static(struct parser *p, const struct token *at, const struct type *type);

/* unit.c */

/* Once all its uses are known. */
void finish_variable(struct parser *p, struct symbol *symbol);

/* pragma.c */

void obey_pragma(struct parser *p, const struct token *words);

#endif
