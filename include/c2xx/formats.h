/* How a program comes to have only the conversions of printf and scanf that it needs.
 *
 * The runtime reaches each group of conversions by a weak reference, and the library member that
 * has the group also defines one of the names below. The compiler asks for those that a file's
 * formats can use, and for FORMATS_LISTED to say that it has. For any other object that refers to
 * such a function, the linker asks for what an unknown format can use. */
#ifndef C2XX_FORMATS_H
#define C2XX_FORMATS_H

#include <stdbool.h>

#define FORMATS_LISTED "___c2xx_formats_listed"

enum format_group {
  FORMAT_FIELDS = 1 << 0, /* any conversion of printf, %% too */
  FORMAT_INTEGERS = 1 << 1,
  FORMAT_STRINGS = 1 << 2,
  FORMAT_COUNTS = 1 << 3,
  FORMAT_FIXED = 1 << 4,  /* %f */
  FORMAT_FLOATS = 1 << 5, /* all of printf's */
  FORMAT_SCANNED_FLOATS = 1 << 6,
  FORMAT_DETAILS = 1 << 7, /* the rarer flags, sizes and letters of printf, and * */
};

struct format_function {
  const char *name;
  unsigned format_index; /* among its arguments */
  bool scans;
};

/* The function of the printf or scanf family that has this symbol, or NULL. */
const struct format_function *format_function_named(const char *name);

/* The groups that a format may use if nothing is known of it. Those for printing floats are left
 * out, since passing a float shows whether they are needed. */
unsigned format_groups_of_unknown(const struct format_function *function);
/* The same with those, for code that does not show what it passes. */
unsigned format_groups_of_assembly(const struct format_function *function);
unsigned format_groups_of(const struct format_function *function, const char *format);

/* Takes one group out of a set that is not empty, and returns the name that asks for it. */
const char *format_take_request(unsigned *groups);

#endif
