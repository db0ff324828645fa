/* Declarations (C11 6.7) and function definitions (6.9.1). */
#ifndef FRONT_PARSE_DECLARATIONS_H
#define FRONT_PARSE_DECLARATIONS_H

#include "parse/parser.h"

struct block;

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

/* A tag, with what only the parser needs to know. Every tag is made as one. */
struct record {
  struct tag tag;
  GHashTable *members;  /* by name: the member, or the anonymous one that holds it */
  unsigned depth;       /* of structs within structs */
  unsigned contents;    /* of enum contents */
  unsigned octet_count; /* its size on a chip with bytes, but for padding */
  bool is_open;         /* its body has begun */
};

static inline struct record *record_of(const struct type *type) {
  return (struct record *)type->tag;
}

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

/* declaration.c, linkage.c, function.c */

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
bool parameters_fit(const struct type *prototype, struct symbol *const *parameters, unsigned count);
void report_redefinition(struct parser *p, const struct token *at, const struct symbol *earlier);
void parse_function_definition(struct parser *p, const struct specifiers *specifiers,
                               struct declarator *declarator);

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

#endif
