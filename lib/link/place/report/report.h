/* The report of a placement, as JSON and as the document that is made from that. */
#ifndef C2XX_LINK_PLACE_REPORT_H
#define C2XX_LINK_PLACE_REPORT_H

#include "c2xx/document.h"
#include "place/placer.h"

json_t *report_make(const struct placer *undivided);
struct document *report_document(struct arena *arena, const json_t *report);

/* Each appends markup. */
void picture_of_memories(GString *out, const json_t *report);
void picture_of_curve(GString *out, const json_t *report);

#endif
