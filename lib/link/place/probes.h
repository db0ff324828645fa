/* The probes of an image's layout, from the compiler's notes. */
#ifndef C2XX_LINK_PLACE_PROBES_H
#define C2XX_LINK_PLACE_PROBES_H

#include "c2xx/profile.h"
#include "graph/graph.h"

struct probing *probing_new(const struct graph *graph, struct profile *layout);
/* Adds to the layout an object that holds `section` or a copy of it. */
void probing_add_object(struct probing *probing, const struct input_section *section,
                        const struct profile_object *object);
void probing_finish(struct probing *probing);

/* The offsets of the conditional branches, calls and returns, which the notes go by. NULL
 * unless they are as many as the compiler wrote. */
GArray *find_conditional_branches(struct arena *arena, const struct input_section *section,
                                  unsigned count);

#endif
