/* Expressions (C11 6.5): their syntax, their types, and their values where constant. */
#ifndef FRONT_PARSE_EXPRESSIONS_H
#define FRONT_PARSE_EXPRESSIONS_H

#include "parse/parser.h"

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

/* fold.c, constant.c */

/* The node's value if its operands are constants; else the node. */
struct expr *expr_fold(struct parser *p, struct expr *expr);
/* How far an EXPR_POINTER_ADD or _SUBTRACT moves, by this count. */
int64_t pointer_step_words(const struct expr *sum, int64_t count);
/* A number or an address that is known when the program is linked, or NULL. */
struct expr *expr_evaluate(struct parser *p, struct expr *value);
/* The initializer of a const variable or a literal, or NULL. */
const struct initializer *constant_contents(const struct symbol *symbol);

#endif
