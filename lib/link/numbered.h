/* Data memory that the program reaches by number, as in *(int *)0x300, and not through a symbol. */
#ifndef C2XX_LINK_NUMBERED_H
#define C2XX_LINK_NUMBERED_H

#include "values/values.h"

/* Of struct span, in no order. An index from a number is taken to reach at most `index_words`. */
GArray *numbered_spans(const struct values *values, unsigned index_words);

/* Lays out a default link so that it keeps clear of them, if it can. */
void numbered_keep_clear(struct graph *graph);
/* Says why, if the layout has failed or is in doubt because of them. */
void numbered_explain(const struct link *link);

#endif
