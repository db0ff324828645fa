/* Functions that the compiler knows: the chip's intrinsics, GCC's builtins and the C library. */
#ifndef FRONT_PARSE_BUILTINS_H
#define FRONT_PARSE_BUILTINS_H

#include "parse/parser.h"

/* builtin.c */

/* Reads a call if the next token names a builtin; else returns NULL. */
struct expr *parse_builtin(struct parser *p);
struct expr *build_builtin(struct parser *p, const struct token *at, enum builtin builtin,
                           const struct type *type, struct expr *const *arguments, unsigned count);
/* Here and below, `name` is what follows __builtin_, and the arguments are next. */
struct expr *parse_prefixed_builtin(struct parser *p, const struct token *at, const char *name);

/* builtin_forms.c, overflow.c */

bool is_builtin_form(const char *name);
struct expr *parse_builtin_form(struct parser *p, const struct token *at, const char *name);
struct expr *build_overflow(struct parser *p, const struct token *at, struct expr *a,
                            struct expr *b, struct expr *pointer);

/* library.c */

const struct type *type_of_signature(struct parser *p, const char *signature);
/* The signature of a function of the C library, or NULL. */
const char *library_signature(const char *name);
bool is_expanded_in_place(const char *name);
struct expr *build_library_call(struct parser *p, const struct token *at, const char *name,
                                GPtrArray *arguments);
struct expr *parse_undeclared_call(struct parser *p, const struct token *name);

/* octet_calls.c */

/* Makes a call of memset, memcmp or memchr take 8 bits of each word, if it is given octets. */
void adapt_to_octets(struct parser *p, struct expr *call);

#endif
