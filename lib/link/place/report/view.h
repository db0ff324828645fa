/* What the text report and the page share: the sentences and the tables, read from the JSON. */
#ifndef C2XX_LINK_PLACE_REPORT_VIEW_H
#define C2XX_LINK_PLACE_REPORT_VIEW_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

struct table {
  const char *title, *list; /* `list` is the key of its rows in the JSON */
  const char *alignments;   /* 'l' or 'r' for each column */
  GPtrArray *rows;          /* of string vectors; the first is the heading */
};

/* Of strings and of struct table. The caller frees them. Empty tables are left out. */
GPtrArray *view_summary(const json_t *report);
GPtrArray *view_tables(const json_t *report);

static inline const char *text_at(const json_t *json, const char *key) {
  return json_string_value(json_object_get(json, key));
}

static inline json_int_t number_at(const json_t *json, const char *key) {
  return json_integer_value(json_object_get(json, key));
}

#endif
