#include "c2xx/formats.h"

#include <glib.h>
#include <string.h>

static const struct format_function functions[] = {
    {"_printf", 0, false},   {"_fprintf", 1, false},   {"_sprintf", 1, false},
    {"_snprintf", 2, false}, {"_vprintf", 0, false},   {"_vfprintf", 1, false},
    {"_vsprintf", 1, false}, {"_vsnprintf", 2, false}, {"_scanf", 0, true},
    {"_fscanf", 1, true},    {"_sscanf", 1, true},     {"_vscanf", 0, true},
    {"_vfscanf", 1, true},   {"_vsscanf", 1, true},
};

const struct format_function *format_function_named(const char *name) {
  for (size_t i = 0; g_str_has_suffix(name, "f") && i < G_N_ELEMENTS(functions); i++)
    if (strcmp(name, functions[i].name) == 0)
      return &functions[i];
  return NULL;
}

unsigned format_groups_of_unknown(const struct format_function *function) {
  return function->scans ? FORMAT_SCANNED_FLOATS : FORMAT_DETAILS | FORMAT_STRINGS | FORMAT_COUNTS;
}

unsigned format_groups_of_assembly(const struct format_function *function) {
  return format_groups_of_unknown(function) | (function->scans ? 0 : FORMAT_FLOATS);
}

/* The runtime takes letters in either case, and prints an integer for one that it does not know. */
static unsigned group_of_printed(char letter) {
  switch (g_ascii_tolower(letter)) {
  case '%':
    return FORMAT_FIELDS;
  case 'c':
  case 's':
    return FORMAT_STRINGS;
  case 'n':
    return FORMAT_COUNTS;
  case 'f':
    return FORMAT_FIXED;
  case 'a':
  case 'e':
  case 'g':
    return FORMAT_FLOATS;
  default:
    return FORMAT_INTEGERS;
  }
}

/* As runtime/libc/format_full.asm defines it. */
static bool is_plain(const char *conversion) {
  return g_regex_match_simple("^(%|[-0-9]*l*[diuxXc]|[-0-9]*(\\.[0-9]*)?l?[sf])", conversion, 0, 0);
}

unsigned format_groups_of(const struct format_function *function, const char *format) {
  unsigned groups = 0;
  while ((format = strchr(format, '%'))) {
    bool has_details = !is_plain(++format);
    format += strspn(format, "0123456789 #+-*.hjlztHJLZT");
    unsigned group = group_of_printed(*format);
    if (!function->scans)
      groups |= group | (has_details ? FORMAT_DETAILS : 0);
    else if (group & (FORMAT_FIXED | FORMAT_FLOATS))
      groups |= FORMAT_SCANNED_FLOATS;
    format += *format != '\0';
  }
  return groups;
}

const char *format_take_request(unsigned *groups) {
  static const char *const requests[] = {"___c2xx_format_fields",   "___c2xx_format_integers",
                                         "___c2xx_format_strings",  "___c2xx_format_counts",
                                         "___c2xx_format_decimals", "___c2xx_format_float",
                                         "___c2xx_scan_float",      "___c2xx_format_details"};
  int bit = g_bit_nth_lsf(*groups, -1);
  *groups &= ~(1U << bit);
  return requests[bit];
}
