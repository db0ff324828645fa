/* Whole numbers in options, stimulus files and debugger commands. */
#ifndef SIM_NUMBER_H
#define SIM_NUMBER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Decimal, or hexadecimal after 0x. Leaves `number` alone unless all of `text` is one in range. */
static inline bool number_parse(const char *text, int64_t min, int64_t max, int64_t *number) {
  bool hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
  return g_ascii_string_to_signed(text + 2 * hex, hex ? 16 : 10, min, max, number, NULL);
}

#endif
