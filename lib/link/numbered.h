/* Data memory that the program reaches by number, as in *(int *)0x300, and not through a symbol. */
#ifndef C2XX_LINK_NUMBERED_H
#define C2XX_LINK_NUMBERED_H

#include "values/values.h"

/* Of struct span, in no order. */
GArray *numbered_spans(const struct values *values);

/* Has a default link keep clear of them. */
void numbered_keep_clear(struct graph *graph);
/* Says so, if the layout has failed. */
void numbered_explain(const struct link *link);

#endif
