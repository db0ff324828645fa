/* What the arithmetic of node.def means, for the checker and for the proofs in the tests. */
#ifndef CODEGEN_VERIFY_MEANING_H
#define CODEGEN_VERIFY_MEANING_H

#include "../node.h"

#include "c2xx/semantics.h"

/* Gives the result of an operation whose first argument has `words`. There are three `arguments`,
 * used or not. Returns false unless it is plain arithmetic. */
bool operation_meaning(struct algebra *algebra, enum op op, unsigned words,
                       const struct bits *arguments, struct bits *result);

#endif
