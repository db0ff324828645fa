/* Z3 as an algebra of semantics.h. */
#ifndef PROOFS_SOLVER_H
#define PROOFS_SOLVER_H

#include "verify/meaning.h"

extern struct algebra *const solver;

#define APPLY(op, x, y) bits_apply(solver, BITS_##op, x, y)

enum verdict { PROVED, REFUTED, TOO_HARD };

/* Starts a claim, with no assumptions. */
void claim_start(void);
/* Any value of that many bits. */
struct bits any_bits(unsigned bits);
/* Any function of two values, the same one for the same name. */
struct bits any_function(const char *name, struct bits x, struct bits y);
void assume(struct bits truth);
void assume_within(struct bits value, unsigned words, struct facts facts);
/* That the operation on x and y wraps in none of the ways of `wrap`, an enum wrap. */
void assume_exact(enum op op, unsigned words, struct bits x, struct bits y, unsigned wrap);
struct bits are_equal(struct bits x, struct bits y, unsigned words);
/* Prints the inputs that refute it. */
enum verdict claim_prove(struct bits truth);

/* A module with one function, which has one block. */
struct function *example_function(struct codegen_options *options);
/* Constants at which code tends to change its form. */
GArray *border_constants(unsigned words);

#endif
