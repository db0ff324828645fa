/* The engine of the printf functions. */
#ifndef C2XX_RUNTIME_FORMAT_H
#define C2XX_RUNTIME_FORMAT_H

#include "../internal.h"

#include <stdarg.h>
#include <stdio.h>

/* The flags of a conversion. Each is the bit that its character has, counting from the blank. */
enum format_flag {
  FORMAT_BLANK = 1 << 0,
  FORMAT_ALTERNATE = 1 << ('#' - ' '),
  FORMAT_PLUS = 1 << ('+' - ' '),
  FORMAT_LEFT = 1 << ('-' - ' '),
  FORMAT_ZEROS = 1 << 1, /* but for this one, which is too far away */
};

struct formatter {
  /* Where the text goes. */
  FILE *stream; /* or NULL */
  char *text;
  size_t room; /* in `text`, with the terminator */
  int length;  /* so far; negative after a failure */

  /* The conversion under way. */
  unsigned flags;
  int width;     /* that is still to be filled */
  int precision; /* negative if there is none */
  char conversion;
  char sign;  /* or 0 */
  char radix; /* the x of 0x, or 0 */
};

/* Writes to `stream`, or if that is NULL to `text`. Returns what printf does. */
int __c2xx_format(FILE *stream, char *text, size_t room, const char *format, va_list arguments);

void __c2xx_format_put(struct formatter *f, int c);

/* Chooses the sign of a signed number. */
void __c2xx_format_sign(struct formatter *f, bool negative);

/* Writes what goes before `length` characters of a value: padding, the sign and the radix. */
void __c2xx_format_start(struct formatter *f, int length);

/* %a, %e, %f and %g. */
void __c2xx_format_real(struct formatter *f, float value);

/* In the letter of a conversion. */
enum { LOWER_CASE_BIT = 'a' - 'A' };

#endif
