/* The parser: recursive descent that checks types and folds constants as it builds each node.
 *
 * After a syntax error the parser is lost: it sees only TOKEN_END and says nothing, so that every
 * rule returns, until a statement or declaration recovers. After an error of meaning the node has
 * TYPE_ERROR, about which nothing more is said. */
#ifndef FRONT_PARSE_H
#define FRONT_PARSE_H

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
  bool is_implicit;               /* declared only by a call */
  bool needs_external_definition; /* a declaration lacks `inline`, or has `extern` (6.7.4) */
  bool is_listed;                 /* in unit.symbols */
};

/* Likewise for a tag. */
struct record {
  struct tag tag;
  GHashTable *members; /* by name: the member, or the anonymous one that holds it */
  unsigned depth;      /* of structs within structs */
  bool is_open;        /* its body has begun */
};

/* And for a label. */
struct target {
  struct label label;
  const struct token *token; /* the definition, or else the first use */
  bool is_defined, is_used;
  unsigned address; /* what &&label gives: a small number, or 0 if that is never asked */
};

static inline struct entity *entity_of(const struct symbol *symbol) {
  return (struct entity *)symbol;
}

static inline struct record *record_of(const struct type *type) {
  return (struct record *)type->tag;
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

/* Statements in the making. */
struct block {
  struct stmt *stmt, **tail;
  struct symbol **variables_tail;
  bool yields_value;  /* it is a statement expression, */
  struct expr *value; /* and this is its last statement */
};

struct switch_state {
  struct stmt *stmt;
  GArray *cases;
};

/* The function being defined. */
struct definition {
  struct function *function;
  GPtrArray *targets; /* the named labels */
  struct scope labels;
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

  struct defaults defaults;
  GArray *saved_defaults;
  GPtrArray *pragma_names;
  unsigned unroll; /* for the next loop */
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

/* attribute.c */

void parse_attributes(struct parser *p, struct attributes *attributes);
void skip_attributes(struct parser *p);
/* Checks an alignment. Returns 0 if it is wrong. */
unsigned checked_alignment(struct parser *p, const struct token *at, int64_t words);
bool check_section_name(struct parser *p, const struct token *at, const char *name);
/* ATTRIBUTE_TIME or ATTRIBUTE_SPACE for "Otime", "-Os" and the like, else 0. */
unsigned goal_named(const char *text);
void attributes_merge(struct attributes *into, const struct attributes *more);
void attributes_apply(struct parser *p, struct symbol *symbol, const struct attributes *attributes);

/* specifiers.c */

struct specifiers {
  const struct token *start;
  const struct type *type;
  enum token_kind storage; /* the keyword, or TOKEN_END */
  struct attributes attributes;
  bool is_port, is_inferred; /* ioport; __auto_type */
  bool lacks_type;           /* implicit int */
  bool has_record_keyword;   /* struct or union, rather than a name for one */
};

bool starts_type_name(const struct token *token);
bool starts_declaration(struct parser *p);
unsigned qualifier_of(enum token_kind kind);
bool parse_function_specifier(struct parser *p, struct attributes *attributes);
struct specifiers parse_specifiers(struct parser *p);
/* For a member or a type name, where only a type may stand. */
struct specifiers parse_type_specifiers(struct parser *p);

/* record.c, enum.c */

/* Reads up to a body, if there is one; the type then has an open tag. */
const struct type *parse_tag(struct parser *p, enum type_kind kind, struct attributes *attributes);
const struct type *parse_record(struct parser *p);
const struct type *parse_enum(struct parser *p);
/* The member of that name, or the anonymous member that holds it, or NULL after a report. */
const struct member *find_member(struct parser *p, const struct type *type,
                                 const struct token *name);

/* declarator.c */

struct parameters {
  GPtrArray *symbols;
  struct scope scope;
  bool is_name_list; /* K&R */
};

struct declarator {
  const struct token *name; /* or NULL */
  const struct type *type;
  struct attributes attributes; /* with those of the specifiers */
  const char *asm_label;
  struct parameters *parameters; /* if it declares a function by a parameter list */
};

enum naming { NAME_REQUIRED, NAME_OPTIONAL, NAME_OF_PARAMETER, NAME_FORBIDDEN };

struct declarator parse_declarator(struct parser *p, const struct specifiers *specifiers,
                                   enum naming naming);
const struct type *parse_type_name(struct parser *p);
const struct type *adjust_parameter(struct parser *p, const struct token *at,
                                    const struct type *type);
const struct type *checked_array(struct parser *p, const struct token *at,
                                 const struct type *element, int64_t length);

/* declaration.c, linkage.c, function.c, unit.c */

/* `block` is NULL at file scope. */
void parse_declaration(struct parser *p, struct block *block);
void parse_static_assert(struct parser *p);
bool check_complete(struct parser *p, const struct token *at, const struct type *type,
                    const char *what);
struct symbol *declare_linked(struct parser *p, const struct specifiers *specifiers,
                              const struct declarator *declarator);
/* The function that a call means if none of this name is in scope. */
struct symbol *declare_implicitly(struct parser *p, const struct token *at, struct name *name,
                                  const struct type *type);
bool check_assembler_name(struct parser *p, const struct token *at, const char *name);
/* Whether code for either type works on the other, so that a conflict does no harm. */
bool have_same_layout(const struct type *a, const struct type *b);
void report_redefinition(struct parser *p, const struct token *at, const struct symbol *earlier);
void parse_function_definition(struct parser *p, const struct specifiers *specifiers,
                               struct declarator *declarator);
/* Once all its uses are known. */
void finish_variable(struct parser *p, struct symbol *symbol);

/* initializer.c, init_items.c */

/* A part of an object that is being initialized. */
struct subobject {
  const struct type *type;
  unsigned offset_words, offset_bits, width_bits;
};

/* The stores of an initializer, in the order of the source. */
struct item_list {
  GArray *entries;
  struct expr *setup; /* the side effects of repeated values, which happen once and first */
  unsigned end_bits;
  bool is_static, has_overlap;
};

/* Completes the symbol's type if it is an array of unknown length. */
void parse_initializer(struct parser *p, struct symbol *symbol);
/* The same for a value that has been read. */
void initialize_with(struct parser *p, struct symbol *symbol, struct expr *value);
struct item_list items_new(const struct symbol *symbol);
void items_store(struct parser *p, struct item_list *list, struct subobject to, struct expr *value);
/* Forgets what earlier items stored into this part. */
void items_clear(struct item_list *list, struct subobject part);
/* Repeats the entries from `first` on `count` more times, each time at a lower address. */
void items_repeat(struct parser *p, struct item_list *list, unsigned first, unsigned count,
                  unsigned stride_words);
/* Counts items against the limit for a file. */
void items_spend(struct parser *p, const struct token *at, size_t count);
/* Frees the list. */
struct initializer *items_finish(struct parser *p, struct item_list *list);

/* statement.c, label.c, switch.c, asm.c, flow.c */

struct stmt *stmt_new(struct parser *p, enum stmt_kind kind, const struct token *at);
struct block block_new(struct parser *p, const struct token *at);
struct stmt *block_add(struct block *block, struct stmt *stmt);
void block_add_expression(struct parser *p, struct block *block, struct expr *value);
/* From '{' to '}', in the current scope. */
void parse_block(struct parser *p, struct block *block);
struct stmt *parse_substatement(struct parser *p);
/* Reads a label or a case, if one is next. */
bool parse_label(struct parser *p, struct block *block);
void parse_local_labels(struct parser *p);
void parse_goto(struct parser *p, struct block *block);
struct expr *parse_label_address(struct parser *p);
void finish_labels(struct parser *p, struct block *body);
struct switch_state switch_start(struct stmt *stmt);
/* Also `default`. */
void parse_case(struct parser *p, struct target *target);
/* `selector` is the value before its promotion. */
void switch_finish(struct parser *p, struct switch_state *state, const struct expr *selector);
void parse_asm_statement(struct parser *p, struct block *block);
void parse_file_asm(struct parser *p);
bool can_reach_end(const struct stmt *body);

/* pragma.c */

void obey_pragma(struct parser *p, const struct token *words);

/* expression.c, primary.c, string.c. These may return lvalues. */

struct expr *parse_expression(struct parser *p);
struct expr *parse_assignment(struct parser *p);
struct expr *parse_conditional(struct parser *p);
/* The name after a dot. */
struct expr *parse_member(struct parser *p, struct expr *record);
struct expr *parse_primary(struct parser *p);
/* An assignment expression, with no warnings on its values if it `is_unevaluated`. */
struct expr *parse_unevaluated(struct parser *p, bool is_unevaluated);
struct expr *parse_compound_literal(struct parser *p, const struct token *at,
                                    const struct type *type);
/* The unnamed object of a compound literal, and the expression for it once it is initialized. */
struct symbol *literal_object(struct parser *p, const struct token *at, const struct type *type);
struct expr *expr_literal(struct parser *p, const struct token *at, struct symbol *object);
/* An EXPR_INTEGER, or NULL after a report that names `what`. */
struct expr *parse_integer_constant(struct parser *p, const char *what);
struct expr *parse_string(struct parser *p);
/* Adjacent string literals as bytes; "" if lost. */
const char *parse_text(struct parser *p);
struct expr *string_of_text(struct parser *p, const struct token *at, const char *text);
/* The characters, up to a NUL, of the literal that this is or points to; else NULL. */
const char *text_of_string(struct parser *p, const struct expr *expr);
/* The same literal in program space. */
struct expr *string_in_flash(struct parser *p, const struct expr *string);

/* node.c */

struct expr *expr_new(struct parser *p, enum expr_kind kind, const struct token *at,
                      const struct type *type, struct expr *left, struct expr *right);
/* Accounts for a child other than `left` and `right`. */
void expr_adopt(struct parser *p, struct expr *parent, const struct expr *child);
/* For a node over statements or initializers: it is higher than all made between these two. */
unsigned measure_start(struct parser *p);
void measure_end(struct parser *p, unsigned start, struct expr *parent);
struct expr *expr_error(struct parser *p, const struct token *at);
struct expr *expr_integer(struct parser *p, const struct token *at, const struct type *type,
                          uint64_t value);
struct expr *expr_int(struct parser *p, const struct token *at, int value);
struct expr *expr_float(struct parser *p, const struct token *at, const struct type *type,
                        float value);
struct expr *expr_symbol(struct parser *p, const struct token *at, struct symbol *symbol);
bool is_error(const struct expr *expr);
bool is_number(const struct expr *expr); /* EXPR_INTEGER or EXPR_FLOAT */
bool is_true(const struct expr *number);
bool is_null_constant(const struct expr *expr);
bool is_designator(const struct expr *expr); /* of the four kinds that are not yet values */
bool is_lvalue(const struct expr *expr);
const struct member *bit_field_of(const struct expr *expr);
/* Returns `value` in a form that may be used many times, and adds what must run first to `*setup`.
 */
struct expr *expr_save(struct parser *p, struct expr *value, struct expr **setup);
/* `first`, if not NULL, then `second`. */
struct expr *expr_sequence(struct parser *p, struct expr *first, struct expr *second);

/* convert.c */

/* Reads an lvalue, or lets an array or function decay. */
struct expr *value_of(struct parser *p, struct expr *expr);
struct expr *expr_convert(struct parser *p, struct expr *value, const struct type *type);
const struct type *promoted_type_of(const struct expr *value);
struct expr *expr_promote(struct parser *p, struct expr *value);
/* As if by assignment (C11 6.5.16.1). `doing` is "assigning", "returning" and so on. */
struct expr *convert_implicitly(struct parser *p, struct expr *expr, const struct type *type,
                                unsigned width_bits, const char *doing);
struct expr *build_cast(struct parser *p, const struct token *at, const struct type *type,
                        struct expr *operand);
/* Reports pointers to __flash and to data that meet. */
bool check_same_space(struct parser *p, const struct token *at, const struct type *a,
                      const struct type *b);
struct expr *condition_of(struct parser *p, struct expr *expr);

/* lvalue.c, operator.c, call.c: each checks its operands, which may be lvalues. */

/* A pointer to `target` at the address of `designator`, with no check that C allows it. */
struct expr *address_as(struct parser *p, const struct token *at, struct expr *designator,
                        const struct type *target);
struct expr *build_address(struct parser *p, const struct token *at, struct expr *operand);
struct expr *build_dereference(struct parser *p, const struct token *at, struct expr *operand);
struct expr *build_index(struct parser *p, const struct token *at, struct expr *base,
                         struct expr *index);
struct expr *build_member(struct parser *p, struct expr *record, const struct token *name);
/* `operation` is EXPR_ASSIGN, or that of a compound assignment. */
struct expr *build_assignment(struct parser *p, const struct token *at, enum expr_kind operation,
                              struct expr *left, struct expr *right);
struct expr *build_unary(struct parser *p, const struct token *at, struct expr *operand);
struct expr *build_binary(struct parser *p, const struct token *at, enum expr_kind operation,
                          struct expr *left, struct expr *right);
/* The same on values, but for && and ||, and not folded. */
struct expr *build_operation(struct parser *p, const struct token *at, enum expr_kind operation,
                             struct expr *left, struct expr *right);
/* The operands are values. */
struct expr *build_conditional(struct parser *p, const struct token *at, struct expr *condition,
                               struct expr *left, struct expr *right);
/* From '(' to ')'. */
GPtrArray *parse_arguments(struct parser *p);
struct expr *build_call(struct parser *p, const struct token *at, struct expr *callee,
                        GPtrArray *arguments);
/* Converts the arguments for a function of this type. Returns false if their number is wrong. */
bool convert_arguments(struct parser *p, const struct token *at, const struct type *function,
                       GPtrArray *arguments);
bool accepts_count(const struct type *function, unsigned argument_count);
void attach_arguments(struct parser *p, struct expr *call, struct expr *const *arguments,
                      unsigned count);
struct symbol *function_called(const struct expr *call);

/* fold.c, constant.c */

/* The node's value if its operands are constants; else the node. */
struct expr *expr_fold(struct parser *p, struct expr *expr);
/* How far an EXPR_POINTER_ADD or _SUBTRACT moves, by this count. */
int64_t pointer_step_words(const struct expr *sum, int64_t count);
/* A number or an address that is known when the program is linked, or NULL. */
struct expr *expr_evaluate(struct parser *p, struct expr *value);
/* The initializer of a const variable or a literal, or NULL. */
const struct initializer *constant_contents(const struct symbol *symbol);

/* builtin.c, builtin_forms.c, overflow.c, library.c */

/* Reads a call if the next token names a builtin; else returns NULL. */
struct expr *parse_builtin(struct parser *p);
struct expr *build_builtin(struct parser *p, const struct token *at, enum builtin builtin,
                           const struct type *type, struct expr *const *arguments, unsigned count);
/* In these, `name` is what follows __builtin_, and the arguments are next. */
struct expr *parse_prefixed_builtin(struct parser *p, const struct token *at, const char *name);
bool is_builtin_form(const char *name);
struct expr *parse_builtin_form(struct parser *p, const struct token *at, const char *name);
struct expr *build_overflow(struct parser *p, const struct token *at, struct expr *a,
                            struct expr *b, struct expr *pointer);
const struct type *type_of_signature(struct parser *p, const char *signature);
/* The signature of a function of the C library, or NULL. */
const char *library_signature(const char *name);
bool is_expanded_in_place(const char *name);
struct expr *build_library_call(struct parser *p, const struct token *at, const char *name,
                                GPtrArray *arguments);
struct expr *parse_undeclared_call(struct parser *p, const struct token *name);

/* traps.c, format.c: warnings only, but for the reach of a constant index. */

void check_conversion(struct parser *p, const struct expr *value, const struct type *type,
                      unsigned width_bits);
void check_widening(struct parser *p, const struct expr *value, const struct type *type);
void check_access(struct parser *p, const struct expr *lvalue);
void check_comparison(struct parser *p, const struct token *at, const struct expr *left,
                      const struct expr *right);
void check_discarded(struct parser *p, const struct expr *value);
void check_returned(struct parser *p, const struct expr *value);
void check_format(struct parser *p, const struct expr *call);

#endif
