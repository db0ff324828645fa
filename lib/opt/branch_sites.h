/* The names by which a profile knows the functions and branches of the source. */
#ifndef C2XX_OPT_BRANCH_SITES_H
#define C2XX_OPT_BRANCH_SITES_H

#include "analyses.h"

/* The caller frees the results. Each is NULL for what has no name. */

/* "NAME:CHECKSUM", as the source has the function. */
char *source_id_of(LLVMValueRef function);
/* Of one way of a branch, switch or select, as name_branches() has just named it. */
char *counter_of(LLVMValueRef branch, unsigned way);

#endif
