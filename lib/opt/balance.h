/* Flow conservation for the counts of a profile. */
#ifndef C2XX_OPT_BALANCE_H
#define C2XX_OPT_BALANCE_H

#include "analyses.h"

/* `counts` maps each branch that was counted to the runs of its ways, some of which are raised.
 * `calls` is negative if they were not counted. */
void balance_counts(struct arena *arena, LLVMValueRef function, double calls, GHashTable *counts);

#endif
