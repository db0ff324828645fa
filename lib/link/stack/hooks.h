/* What the rest of the linker asks of the analysis of the stacks. */
#ifndef C2XX_LINK_STACK_HOOKS_H
#define C2XX_LINK_STACK_HOOKS_H

#include "model.h"

/* Warns of stacks that can overflow or cannot be bounded, and returns the table for the map. */
const char *stacks_check(struct link *link);
/* The most words of the software stack that main and the handlers can use in the latest layout, or
 * 0 unless that is certain. */
unsigned stacks_needed_words(struct link *link);

#endif
