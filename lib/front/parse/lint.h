/* Warnings about valid C that is probably not what was meant. */
#ifndef FRONT_PARSE_LINT_H
#define FRONT_PARSE_LINT_H

#include "parse/parser.h"

/* traps.c */

void check_conversion(struct parser *p, const struct expr *value, const struct type *type,
                      unsigned width_bits);
/* For a constant that is added or masked in, and so may be a pattern of bits of either sign. */
void check_operand(struct parser *p, const struct expr *value, const struct type *type);
void check_scaling(struct parser *p, const struct expr *value, const struct expr *count);
void check_widening(struct parser *p, const struct expr *value, const struct type *type);
/* high << 8 | low, as the left operand of what heeds its sign. */
void check_joined_octets(struct parser *p, const struct token *at, enum expr_kind operation,
                         const struct expr *left, const struct expr *right);
/* Also records how far a constant index reaches in its variable. */
void check_access(struct parser *p, const struct expr *lvalue);
void check_address(struct parser *p, const struct expr *lvalue);
void check_comparison(struct parser *p, const struct token *at, const struct expr *left,
                      const struct expr *right);
void check_assigned(struct parser *p, const struct expr *lvalue);
void check_discarded(struct parser *p, const struct expr *value);
void check_returned(struct parser *p, const struct expr *value);

/* doubts.c */

/* A warning that waits for the end of the declaration, since what surrounds it may excuse it. */
struct doubt {
  enum warning warning;
  const struct token *at;
  const char *text; /* NULL once it is excused */
};

G_GNUC_PRINTF(4, 5)
void add_doubt(struct parser *p, enum warning warning, const struct token *at, const char *format,
               ...);
void excuse_doubts_at(struct parser *p, const struct token *at);
void excuse_doubts_from(struct parser *p, unsigned first, enum warning warning);
void report_doubts(struct parser *p);

/* views.c */

/* What an object is made of. A char or a _Bool is neither. */
enum contents { HOLDS_OCTETS = 1, HOLDS_WIDER = 2 };

#define PACKING_CURE "convert with <octets.h>"

unsigned contents_of(const struct type *type);
/* Whether one is all octets, and the other has something that takes several on other chips. */
bool contents_clash(unsigned a, unsigned b);
bool is_wide_number(const struct type *type);
/* The pointer as it was before it became a pointer to void. */
const struct expr *typed_pointer(const struct expr *pointer);
void check_view(struct parser *p, const struct token *at, const struct expr *value,
                const struct type *type);
void check_char_view(struct parser *p, const struct expr *lvalue);
/* Also records the contents of the struct or union. */
void check_members(struct parser *p, const struct token *at, const struct type *type);

/* sizes.c */

void check_size_operands(struct parser *p, const struct token *at, enum expr_kind operation,
                         const struct expr *left, const struct expr *right);
/* "memcpy" or its like if the call is to that function of the library, else NULL. */
const char *memory_function_name(const struct expr *call);
void check_counts(struct parser *p, const struct expr *call);
void check_loop_bound(struct parser *p, const struct stmt *loop);

/* format.c */

void check_format(struct parser *p, const struct expr *call);

/* modes.c */

void check_asm_modes(struct parser *p, const struct stmt *body);

/* reach.c */

bool can_reach_end(const struct stmt *body);

/* arguments.c, untyped.c, chars.c, legacy.c: on the whole unit, which must be free of errors. */

void search_functions(struct parser *p, const struct search *search);
void check_unprototyped_calls(struct parser *p);
void check_untyped_arguments(struct parser *p);
void check_char_splitting(struct parser *p);
void check_legacy_hazards(struct parser *p);

#endif
