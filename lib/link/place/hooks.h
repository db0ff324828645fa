/* Where the linker hands over to placement. */
#ifndef C2XX_LINK_PLACE_HOOKS_H
#define C2XX_LINK_PLACE_HOOKS_H

#include "model.h"

struct assessment;
struct document;
struct graph;
struct placer;

/* Call with a complete layout, whether or not placement is on. Leaves a complete layout. */
struct placer *place_link(struct link *link);

/* In place of place_link, which it calls if `places`. The layout may have overflowed. */
const struct assessment *place_assess(struct link *link, bool places, struct arena *arena);

/* Stores the layout that profiling needs in the image, and writes the reports. Their page goes
 * on with `timing`, which may be NULL. */
void place_finish(struct placer *placer, const struct graph *graph, struct coff_object *image,
                  const struct document *timing);

#endif
