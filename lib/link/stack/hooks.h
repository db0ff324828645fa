/* What the rest of the linker asks of the analysis of the stacks. */
#ifndef C2XX_LINK_STACK_HOOKS_H
#define C2XX_LINK_STACK_HOOKS_H

#include "graph/graph.h"

/* Beyond the proved depth: for the stubs of overlays, and the copying at start-up. */
enum { STACK_MARGIN_WORDS = 6 };

/* Warns of stacks that can overflow or cannot be bounded, and returns the table for the map. */
const char *stacks_check(struct graph *graph);
/* Unless an option has set the size of the stack, makes that at least its bound. */
void stacks_choose_size(struct graph *graph);
/* The most words of the software stack that main and the handlers can use in the latest layout, or
 * 0 unless that is certain. */
unsigned stacks_needed_words(struct graph *graph);

/* Warns of routines that return to compiled code with another ARP than the convention's. */
void stacks_check_arp(struct graph *graph);

#endif
