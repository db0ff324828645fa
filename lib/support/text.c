/* Numbers, markup and lists of names for reports. */
#include "c2xx/text.h"

#include <string.h>

enum { GROUP_DIGITS = 3 };

char *text_of_number(int64_t number) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%" G_GINT64_FORMAT, number);
  for (gssize at = (gssize)text->len - GROUP_DIGITS; at > (number < 0); at -= GROUP_DIGITS)
    g_string_insert_c(text, at, ',');
  return g_string_free(text, FALSE);
}

void text_append_markup(GString *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_string_append(out, text);
}

static int compare_strings(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void text_sort(GPtrArray *strings) {
  g_ptr_array_sort(strings, compare_strings);
}
