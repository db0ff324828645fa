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
/* Also records how far a constant index reaches in its variable. */
void check_access(struct parser *p, const struct expr *lvalue);
void check_address(struct parser *p, const struct expr *lvalue);
void check_comparison(struct parser *p, const struct token *at, const struct expr *left,
                      const struct expr *right);
void check_assigned(struct parser *p, const struct expr *lvalue);
void check_discarded(struct parser *p, const struct expr *value);
void check_returned(struct parser *p, const struct expr *value);

/* format.c */

void check_format(struct parser *p, const struct expr *call);

/* reach.c */

bool can_reach_end(const struct stmt *body);

/* arguments.c, legacy.c: on the whole unit, which must be free of errors. */

void check_unprototyped_calls(struct parser *p);
void check_legacy_hazards(struct parser *p);

#endif
