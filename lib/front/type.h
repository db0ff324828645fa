/* Making and comparing types. What irgen may ask of them is in ast.h. */
#ifndef FRONT_TYPE_H
#define FRONT_TYPE_H

#include "c2xx/arena.h"
#include "c2xx/ast.h"

/* The bits that count: 8 for an octet, and else all of its words. */
unsigned type_width_bits(const struct type *type);
bool type_is_pointer(const struct type *type);
bool type_is_function_pointer(const struct type *type);
/* The integer promotions (C11 6.3.1.1), and the usual arithmetic conversions (6.3.1.8). */
const struct type *type_promoted(const struct type *type);
const struct type *type_common(const struct type *a, const struct type *b);
const struct type *type_unsigned(const struct type *type);
/* `value` as an object of this integer or pointer type holds it. */
int64_t type_wrap(const struct type *type, uint64_t value);

const struct type *type_pointer(struct arena *arena, const struct type *base);
const struct type *type_array(struct arena *arena, const struct type *element, long length);
/* Copies `shape`, whose parameters are in the arena, and gives it a result. */
const struct type *type_function(struct arena *arena, const struct type *result, struct type shape);
const struct type *type_qualified(struct arena *arena, const struct type *type, unsigned more);
const struct type *type_unqualified(struct arena *arena, const struct type *type);

/* C11 6.2.7. TYPE_ERROR is compatible with everything, so that one fault gives one message. */
bool types_are_compatible(const struct type *a, const struct type *b);
bool types_are_compatible_unqualified(const struct type *a, const struct type *b);
const struct type *type_composite(struct arena *arena, const struct type *a, const struct type *b);

#endif
