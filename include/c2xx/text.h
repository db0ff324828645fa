/* Small pieces of the reports that people read. */
#ifndef C2XX_TEXT_H
#define C2XX_TEXT_H

#include <glib.h>
#include <stdint.h>

/* "12,345", in any locale. The caller frees it. */
char *text_of_number(int64_t number);
/* Formats as g_markup_printf_escaped does, so that the arguments stay text. */
void text_append_markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Sorts an array of strings by their bytes. */
void text_sort(GPtrArray *strings);

#endif
