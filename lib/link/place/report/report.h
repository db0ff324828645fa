/* The report of a placement, as JSON and in the two forms that are made from that. */
#ifndef C2XX_LINK_PLACE_REPORT_H
#define C2XX_LINK_PLACE_REPORT_H

#include "place/placer.h"

#include <jansson.h>

json_t *report_make(struct placer *placer);
void report_text(const json_t *report, GString *out);
void report_html(const json_t *report, GString *out);

#endif
