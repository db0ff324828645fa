/* What the linker makes for start-up, as c2xx/boot_tables.h describes it. */
#ifndef C2XX_LINK_STARTUP_H
#define C2XX_LINK_STARTUP_H

#include "model.h"

/* cinit.c */

/* Adds link->cinit, if there are any records. */
void cinit_prepare(struct link *link);
/* Under -cr, makes .cinit a section that takes no memory. */
void cinit_leave_to_loader(struct link *link);
/* Fills link->cinit for the latest layout, and returns the spans that start-up must zero. */
GArray *cinit_build(struct link *link);

/* boot.c */

/* Fills link->boot_table for the latest layout. */
void boot_table_build(struct link *link, const GArray *zero_spans);
/* Whether start-up copies the segment to where it runs. */
bool boot_copies(const struct link *link, const struct segment *segment);

#endif
