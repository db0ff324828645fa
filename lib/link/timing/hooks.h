/* What the rest of the linker asks of the timing analysis. */
#ifndef C2XX_LINK_TIMING_HOOKS_H
#define C2XX_LINK_TIMING_HOOKS_H

#include "c2xx/document.h"
#include "graph/graph.h"

/* The values of the graph, with the bounds of --loop-bounds. */
const struct values *timing_values(struct graph *graph);

/* If an option or a map asks for timing: checks the deadlines, writes the reports, and returns what
 * they say. Else NULL. */
const struct document *timing_check(struct graph *graph);

/* After that, stores the loops that have a stated bound in the image, for the simulator to check.
 */
void timing_store_stated(struct graph *graph, struct coff_object *image);

#endif
