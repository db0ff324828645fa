/* Making a document, and writing it as text. */
#include "c2xx/document.h"

#include "c2xx/files.h"
#include "c2xx/json_text.h"
#include "c2xx/text.h"

enum { MAX_COLUMNS = 12 };

struct document *document_new(struct arena *arena, const char *title) {
  struct document *document = ARENA_NEW(arena, struct document);
  *document = (struct document){arena, title, arena_ptr_array(arena), arena_ptr_array(arena), NULL};
  return document;
}

void document_say(struct document *document, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(document->sentences,
                  arena_own(document->arena, g_strdup_vprintf(format, arguments), g_free));
  va_end(arguments);
}

static char *format_cell(const json_t *row, const char *key) {
  const json_t *value = json_object_get(row, key);
  if (json_is_array(value)) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(value); i++)
      g_string_append_printf(list, "%s%s", i ? ", " : "",
                             json_string_value(json_array_get(value, i)));
    return g_string_free(list, false);
  }
  if (!json_is_integer(value))
    return g_strdup(json_is_null(value) ? "none" : value ? json_string_value(value) : "");
  if (g_str_equal(key, "address") || g_str_has_suffix(key, "origin"))
    return g_strdup_printf("0x%04X", (unsigned)json_integer_value(value));
  return text_of_number(json_integer_value(value));
}

/* The heading, if `row` is NULL. */
static void add_row(struct arena *arena, struct table *table, const json_t *row) {
  char **cells = g_strsplit(table->layout.columns, ",", -1);
  for (char **cell = cells; *cell; cell++) {
    g_autofree char *heading = *cell;
    char *key = strchr(heading, '=');
    *key++ = '\0';
    *cell = row ? format_cell(row, key) : g_strdup(heading);
  }
  g_ptr_array_add(table->rows, arena_own(arena, (void *)cells, (GDestroyNotify)g_strfreev));
}

struct table *document_add_table(struct document *document, const json_t *json,
                                 const struct table_layout *layout) {
  struct table *table = ARENA_NEW(document->arena, struct table);
  *table = (struct table){*layout, arena_ptr_array(document->arena), NULL};
  add_row(document->arena, table, NULL);
  size_t index;
  json_t *row;
  json_array_foreach (json_object_get(json, layout->list), index, row)
    if (!layout->shows || layout->shows(row))
      add_row(document->arena, table, row);
  if (table->rows->len == 1)
    return NULL;
  g_ptr_array_add(document->tables, table);
  return table;
}

static void append_table(GString *out, const struct table *table) {
  int widths[MAX_COLUMNS] = {0};
  for (unsigned i = 0; i < table->rows->len; i++)
    for (unsigned column = 0; table->layout.alignments[column]; column++)
      widths[column] = MAX(widths[column], (int)strlen(((char **)table->rows->pdata[i])[column]));
  g_string_append_printf(out, "\n%s\n", table->layout.title);
  for (unsigned i = 0; i < table->rows->len; i++) {
    for (unsigned column = 0; table->layout.alignments[column]; column++)
      g_string_append_printf(
          out, "  %*s", table->layout.alignments[column] == 'l' ? -widths[column] : widths[column],
          ((char **)table->rows->pdata[i])[column]);
    while (out->str[out->len - 1] == ' ')
      g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
  }
}

void document_append_text(GString *out, const struct document *document) {
  FOR_EACH (const char, sentence, document->sentences)
    g_string_append_printf(out, "%s\n", sentence);
  FOR_EACH (struct table, table, document->tables)
    append_table(out, table);
}

void document_write(struct diagnostics *diag, const char *path, const json_t *json,
                    const struct document *document) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autofree char *lower_path = g_ascii_strdown(path, -1);
  if (g_str_has_suffix(lower_path, ".json"))
    json_text_append(text, json, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
  else if (g_str_has_suffix(lower_path, ".html") || g_str_has_suffix(lower_path, ".htm"))
    document_append_page(text, document);
  else
    document_append_text(text, document);
  file_write(diag, path, text->str, text->len);
}
