/* Samples in a CSV file, as spreadsheets and oscilloscopes write it.
 *
 * Whatever stands above the first row with a number is a heading, and any such line may
 * name the columns. Fields are split at semicolons if that row has one (a comma is then a decimal
 * point), else at tabs, else at commas. A field that is not a number is an error only when used. */
#include "host/stimulus.h"

#include <math.h>
#include <string.h>

static char separator_of(const char *line) {
  return strchr(line, ';') ? ';' : strchr(line, '\t') ? '\t' : ',';
}

/* Without quotes, blanks, and empty fields at the end. */
static char **split_fields(const char *line, char separator) {
  GPtrArray *fields = g_ptr_array_new();
  g_autoptr(GString) field = g_string_new(NULL);
  bool quoted = false;
  unsigned used = 0;
  do {
    if (*line == '"') {
      quoted = !quoted;
    } else if (*line && (quoted || *line != separator)) {
      g_string_append_c(field, *line);
    } else {
      g_ptr_array_add(fields, g_strstrip(g_strdup(field->str)));
      used = *(char *)fields->pdata[fields->len - 1] ? fields->len : used;
      g_string_truncate(field, 0);
    }
  } while (*line++);
  g_ptr_array_set_free_func(fields, g_free);
  g_ptr_array_set_size(fields, (int)used);
  g_ptr_array_add(fields, NULL);
  return (char **)g_ptr_array_free(fields, false);
}

/* NAN if it is none. */
static double number_in(const char *field, char separator) {
  g_autofree char *text = g_strdup(field);
  if (separator == ';')
    g_strdelimit(text, ",", '.');
  char *end;
  double number = g_ascii_strtod(text, &end);
  return end != text && !*end && isfinite(number) ? number : NAN;
}

static bool has_number(const char *line) {
  g_auto(GStrv) fields = split_fields(line, separator_of(line));
  for (char **field = fields; *field; field++)
    if (!isnan(number_in(*field, separator_of(line))))
      return true;
  return false;
}

static bool add_row(struct table *table, const char *line, char separator) {
  g_auto(GStrv) fields = split_fields(line, separator);
  unsigned count = g_strv_length(fields);
  if (!table->rows)
    table->columns = count;
  for (unsigned i = 0; count && i < table->columns; i++) {
    double number = i < count ? number_in(fields[i], separator) : NAN;
    g_array_append_val(table->values, number);
  }
  table->rows += count > 0;
  return count > 0;
}

const struct table *table_parse(struct arena *arena, struct diagnostics *diag, const char *path,
                                const char *text) {
  enum { MAX_VALUES = 1 << 24 };
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  char **line = lines, *heading = NULL;
  for (; *line && !has_number(*line); line++)
    heading = (*line)[strspn(*line, " \t,;\"")] ? *line : heading;
  if (!*line) {
    diag_error(diag, IN_FILE(path), "there is no row of numbers");
    return NULL;
  }
  char separator = separator_of(heading && strpbrk(heading, ";\t") ? heading : *line);
  struct table *table = ARENA_NEW(arena, struct table);
  table->path = arena_strdup(arena, path);
  table->values = arena_array(arena, sizeof(double));
  table->lines = arena_array(arena, sizeof(unsigned));
  table->headings = arena_ptr_array(arena);
  for (char **above = lines; above < line; above++)
    g_ptr_array_add(table->headings,
                    arena_own(arena, split_fields(*above, separator), (GDestroyNotify)g_strfreev));
  for (; *line && table->values->len <= MAX_VALUES; line++)
    if (add_row(table, *line, separator))
      g_array_append_val(table->lines, (unsigned){line - lines + 1});
  if (table->values->len <= MAX_VALUES)
    return table;
  diag_error(diag, IN_FILE(path), "there are more than %d values", MAX_VALUES);
  return NULL;
}

bool table_find_column(const struct table *table, const char *name, unsigned *column) {
  for (unsigned i = table->headings->len; i-- > 0;) {
    char **names = table->headings->pdata[i];
    for (*column = 0; names[*column]; ++*column)
      if (g_ascii_strcasecmp(names[*column], name) == 0)
        return true;
  }
  return false;
}

bool table_check_column(const struct table *table, struct diagnostics *diag, unsigned column) {
  for (unsigned row = 0; row < table->rows; row++)
    if (isnan(table_value(table, row, column))) {
      diag_error(diag,
                 (struct location){.file = table->path,
                                   .line = g_array_index(table->lines, unsigned, row)},
                 "column %u is not a number", column + 1);
      return false;
    }
  return true;
}
