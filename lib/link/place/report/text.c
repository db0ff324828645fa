/* The report as plain text. */
#include "view.h"

#include "report.h"

enum { MAX_COLUMNS = 12 };

static void append_table(GString *out, const struct table *table) {
  int widths[MAX_COLUMNS] = {0};
  for (unsigned i = 0; i < table->rows->len; i++)
    for (unsigned column = 0; table->alignments[column]; column++)
      widths[column] = MAX(widths[column], (int)strlen(((char **)table->rows->pdata[i])[column]));
  g_string_append_printf(out, "\n%s\n", table->title);
  for (unsigned i = 0; i < table->rows->len; i++) {
    for (unsigned column = 0; table->alignments[column]; column++)
      g_string_append_printf(out, "  %*s",
                             table->alignments[column] == 'l' ? -widths[column] : widths[column],
                             ((char **)table->rows->pdata[i])[column]);
    while (out->str[out->len - 1] == ' ')
      g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
  }
}

void report_text(const json_t *report, GString *out) {
  g_autoptr(GPtrArray) summary = view_summary(report);
  g_autoptr(GPtrArray) tables = view_tables(report);
  for (unsigned i = 0; i < summary->len; i++)
    g_string_append_printf(out, "%s\n", (char *)summary->pdata[i]);
  FOR_EACH (struct table, table, tables)
    append_table(out, table);
}
