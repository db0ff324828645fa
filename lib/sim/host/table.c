/* Samples in a CSV file, as spreadsheets and oscilloscopes write it.
 *
 * The layout is that of most lines: which separator they have, and in which column their first
 * number stands. Whatever is above the first such line is a heading, numbers or not, and may name
 * the columns. A comma that does not separate fields is a decimal comma. Where it could be either,
 * the shape of the file or the use that is made of it decides, or else the file is refused. A field
 * that is not a number is an error only when used. */
#include "host/stimulus.h"

#include <math.h>
#include <string.h>

enum { MAX_VALUES = 1 << 24, SURVEYED_LINES = 4096, MAX_LEADING_COLUMNS = 64 };

#define ONE_COLUMN '\n' /* as a separator: no line has one */

/* Without quotes, blanks, and empty fields at the end. A run of blanks is one separator.
 * A line of only "" is how a missing sample is written where there is one column. */
static char **split_fields(const char *line, char separator) {
  GPtrArray *fields = g_ptr_array_new();
  g_autoptr(GString) field = g_string_new(NULL);
  bool quoted = false;
  unsigned used = g_str_equal(line, "\"\"");
  do {
    if (*line == '"') {
      quoted = !quoted;
    } else if (*line && (quoted || *line != separator)) {
      g_string_append_c(field, *line);
    } else if (separator != ' ' || field->len) {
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
static double number_in(const char *field) {
  g_autofree char *text = g_strdelimit(g_strdup(field), ",", '.');
  char *end;
  double number = g_ascii_strtod(text, &end);
  return end != text && !*end && isfinite(number) ? number : NAN;
}

/* The layout */

/* The first of these that parts most lines with a digit, and leaves a number in them. */
static char find_separator(char **lines) {
  for (const char *separator = ";\t|, "; *separator; separator++) {
    int balance = 0;
    for (unsigned i = 0; lines[i] && i < SURVEYED_LINES; i++) {
      g_auto(GStrv) fields = split_fields(lines[i], *separator);
      bool has_number = false;
      for (char **field = fields; *field; field++)
        has_number |= !isnan(number_in(*field));
      if (has_number)
        balance += strchr(lines[i], *separator) && (fields[1] || *separator != ' ') ? 1 : -1;
    }
    if (balance > 0)
      return *separator;
  }
  return ',';
}

/* What stands where a number was meant to: a gap, a mark for one, or a number that is spoiled. */
static bool is_failed_number(const char *field) {
  return g_regex_match_simple(
             "^(|[-+]?(nan|inf|infinity)|n/?a|null|#.*[!?A0]|\\?|[^:=]*\\s-?\\d+\\.\\d+)$", field,
             G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
         (g_utf8_validate(field, -1, NULL) && !g_ascii_isdigit(*field) &&
          g_unichar_isdigit(g_utf8_get_char(field)));
}

/* Whether the line above the samples is one of them, which must not pass for a heading. */
static bool is_spoiled_sample(const char *line, const char *next, char separator,
                              unsigned leading) {
  g_auto(GStrv) fields = split_fields(line, separator), model = split_fields(next, separator);
  if (g_strv_length(fields) != g_strv_length(model) || !is_failed_number(fields[leading]))
    return false;
  for (unsigned i = leading + 1; model[i]; i++)
    if (!isnan(number_in(model[i])) && isnan(number_in(fields[i])) && !is_failed_number(fields[i]))
      return false;
  return true;
}

/* The first line of samples, or the end. */
static char **find_samples(char **lines, char separator) {
  unsigned votes[MAX_LEADING_COLUMNS] = {0}, leading = 0;
  for (unsigned i = 0; lines[i] && i < SURVEYED_LINES; i++) {
    g_auto(GStrv) fields = split_fields(lines[i], separator);
    for (unsigned column = 0; fields[column] && column < MAX_LEADING_COLUMNS; column++)
      votes[column] += !isnan(number_in(fields[column]));
  }
  unsigned most = 0;
  for (unsigned column = 0; column < MAX_LEADING_COLUMNS; column++)
    most = MAX(most, votes[column]);
  /* Settings, as in "Interval,2e-6", give the second column more votes, but start with a name. */
  while (votes[leading] * 2 < most && !(leading == 0 && votes[0] > 1))
    leading++;
  char **first = lines;
  for (; *first; first++) {
    g_auto(GStrv) fields = split_fields(*first, separator);
    if (g_strv_length(fields) > leading && !isnan(number_in(fields[leading])))
      break;
  }
  for (const char *model = *first;
       model && first > lines && is_spoiled_sample(first[-1], model, separator, leading);)
    first--;
  return first;
}

/* Rows */

struct text {
  struct arena *arena;
  struct diagnostics *diag;
  const char *path;
  char **lines, **samples;
};

static struct location line_of(const struct text *text, char **line) {
  return (struct location){.file = text->path, .line = line - text->lines + 1};
}

/* Whether two neighbours among the fields could be the halves of one number. */
static bool may_hold_decimal_comma(char **fields) {
  for (; fields[0] && fields[1]; fields++)
    if (!strpbrk(fields[0], ".,eE") && !isnan(number_in(fields[0])) &&
        g_ascii_isdigit(*fields[1]) && !strpbrk(fields[1], ".,") && !isnan(number_in(fields[1])))
      return true;
  return false;
}

/* Of the nearest heading that has any. */
static unsigned count_names(const struct table *table) {
  for (unsigned i = table->headings->len; i-- > 0;)
    if (*(char **)table->headings->pdata[i])
      return g_strv_length(table->headings->pdata[i]);
  return 0;
}

static bool add_row(const struct text *text, struct table *table, char **line, char separator) {
  g_auto(GStrv) fields = split_fields(*line, separator);
  unsigned count = g_strv_length(fields);
  if (!count)
    return true;
  if (!table->rows)
    table->columns = count;
  unsigned expected = table->names > 1 ? MIN(table->names, table->columns) : table->columns;
  if (separator == ',' && count != expected && may_hold_decimal_comma(fields)) {
    diag_error(text->diag, line_of(text, line),
               "this row has %u fields, not %u; if numbers have decimal commas, put them in quotes "
               "or part the fields with semicolons",
               count, expected);
    return false;
  }
  for (unsigned i = 0; i < table->columns; i++)
    g_array_append_val(table->values, (double){i < count ? number_in(fields[i]) : NAN});
  g_array_append_val(table->lines, (unsigned){line_of(text, line).line});
  table->rows++;
  if (table->values->len > MAX_VALUES)
    diag_error(text->diag, IN_FILE(text->path), "there are more than %d values", MAX_VALUES);
  return table->values->len <= MAX_VALUES;
}

static struct table *read_table(const struct text *text, char separator) {
  struct arena *arena = text->arena;
  struct table *table = ARENA_NEW(arena, struct table);
  table->path = arena_strdup(arena, text->path);
  table->values = arena_array(arena, sizeof(double));
  table->lines = arena_array(arena, sizeof(unsigned));
  table->headings = arena_ptr_array(arena);
  for (char **above = text->lines; above < text->samples; above++)
    g_ptr_array_add(table->headings,
                    arena_own(arena, split_fields(*above, separator), (GDestroyNotify)g_strfreev));
  table->names = count_names(table);
  for (char **line = text->samples; *line; line++)
    if (!add_row(text, table, line, separator))
      return NULL;
  return table;
}

/* How many lines are one number with a comma, and how many one without. False if any is neither. */
static bool count_single_numbers(char **lines, unsigned *with_comma, unsigned *without) {
  for (; *lines; lines++) {
    if (!(*lines)[strspn(*lines, " \t,")])
      continue;
    if (strpbrk(*lines, ".\"") || isnan(number_in(g_strchomp(*lines))))
      return false;
    ++*(strchr(*lines, ',') && !g_str_has_suffix(*lines, ",") ? with_comma : without);
  }
  return true;
}

const struct table *table_parse(struct arena *arena, struct diagnostics *diag, const char *path,
                                const char *contents) {
  g_auto(GStrv) lines = g_strsplit(contents, "\n", -1);
  char separator = find_separator(lines);
  struct text text = {arena, diag, path, lines, find_samples(lines, separator)};
  if (!*text.samples) {
    diag_error(diag, IN_FILE(path), "there is no row of numbers");
    return NULL;
  }
  unsigned with_comma = 0, without = 0;
  if (separator != ',' || !count_single_numbers(text.samples, &with_comma, &without) || !with_comma)
    return read_table(&text, separator);
  g_auto(GStrv) names = split_fields(text.samples > lines ? text.samples[-1] : "", ',');
  if (g_strv_length(names) == 2)
    return read_table(&text, separator);
  const struct table *one_column = read_table(&text, ONE_COLUMN);
  struct table *table = without || !one_column ? NULL : read_table(&text, separator);
  if (table)
    table->as_one_column = one_column;
  return table ? table : one_column;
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
