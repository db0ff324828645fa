/* Worst-case depth of the software and hardware stacks. */
#ifndef C2XX_LINK_STACK_BOUND_H
#define C2XX_LINK_STACK_BOUND_H

#include "graph/graph.h"

/* Adds to each walk what its calls need. */
void bounds_find(struct graph *graph);

#endif
