/* A report for people, as text or as a page: sentences, and tables that are read from its JSON. */
#ifndef C2XX_DOCUMENT_H
#define C2XX_DOCUMENT_H

#include "c2xx/arena.h"
#include "c2xx/diag.h"

#include <jansson.h>

struct table_layout {
  const char *title, *list;         /* `list` is the key of its rows in the JSON */
  const char *alignments;           /* 'l' or 'r' for each column */
  const char *columns;              /* "heading=key,..." */
  bool (*shows)(const json_t *row); /* NULL: all */
};

struct table {
  struct table_layout layout;
  GPtrArray *rows;     /* of string vectors; the first is the heading */
  const char *picture; /* markup that the page shows with it, or NULL */
};

struct document {
  struct arena *arena;
  const char *title;
  GPtrArray *sentences, *tables;
  const struct document *sequel; /* that the page goes on with, or NULL */
};

struct document *document_new(struct arena *arena, const char *title);
void document_say(struct document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns NULL, and adds nothing, if the table would be empty. */
struct table *document_add_table(struct document *document, const json_t *json,
                                 const struct table_layout *layout);

void document_append_text(GString *out, const struct document *document);
void document_append_page(GString *out, const struct document *document);
/* The JSON for a name that ends in .json, the page for .html, and else the text. */
void document_write(struct diagnostics *diag, const char *path, const json_t *json,
                    const struct document *document);

static inline const char *text_at(const json_t *json, const char *key) {
  return json_string_value(json_object_get(json, key));
}

static inline json_int_t number_at(const json_t *json, const char *key) {
  return json_integer_value(json_object_get(json, key));
}

#endif
