/* Whole numbers, with C's prefix for hexadecimal and TI's suffixes for the base. */
#include "c2xx/number.h"

#include <glib.h>
#include <string.h>

static size_t hex_prefix_length(const char *text, size_t length) {
  size_t prefix_length = strlen("0x");
  return length > prefix_length && !g_ascii_strncasecmp(text, "0x", prefix_length) ? prefix_length
                                                                                   : 0;
}

bool number_parse(const char *text, int64_t min, int64_t max, int64_t *number) {
  size_t length = strlen(text), prefix_length = hex_prefix_length(text, length);
  bool has_suffix = length && g_ascii_tolower(text[length - 1]) == 'h';
  g_autofree char *digits = g_strndup(text + prefix_length, length - prefix_length - has_suffix);
  return g_ascii_string_to_signed(digits, prefix_length || has_suffix ? 16 : 10, min, max, number,
                                  NULL);
}

/* 0 if `letter` names none. After 0x, a final b is a digit. */
static unsigned base_of_suffix(char letter, bool has_prefix) {
  letter = g_ascii_tolower(letter);
  if (letter == 'h')
    return 16;
  return has_prefix ? 0 : letter == 'q' ? 8 : letter == 'b' ? 2 : 0;
}

unsigned number_parse_ti(const char *text, size_t length, unsigned plain_base, uint64_t *number) {
  if (!length || !g_ascii_isdigit(*text))
    return 0;
  size_t first = hex_prefix_length(text, length);
  unsigned suffix_base = base_of_suffix(text[length - 1], first);
  unsigned base = first ? 16 : suffix_base ? suffix_base : plain_base;
  size_t end = suffix_base ? length - 1 : length;
  *number = 0;
  for (size_t i = first; i < end; i++) {
    unsigned digit = g_ascii_xdigit_value(text[i]);
    if (digit >= base)
      return 0;
    *number = MIN(*number * base + digit, UINT32_MAX + 1ULL);
  }
  return first < end ? base : 0;
}
