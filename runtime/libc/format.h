/* The engine of the printf functions, which is in format.asm and the files beside it. */
#ifndef C2XX_RUNTIME_FORMAT_H
#define C2XX_RUNTIME_FORMAT_H

#include "../internal.h"

#include <stdarg.h>
#include <stdio.h>

/* Writes at most `room` characters to `text`, and a terminator. With a stream, that is only a
 * buffer. Returns what printf does. */
int __c2xx_format(FILE *stream, char *text, size_t room, const char *format, va_list arguments);

enum format_flag { FORMAT_ZEROS = 1 << 1, FORMAT_ALTERNATE = 1 << ('#' - ' ') };

/* The engine's frame, as format.inc lays it out. */
struct formatter {
  const float *argument;
  int reserved[9];
  unsigned flags;
  char sign;     /* for a positive number, or 0 */
  char radix;    /* the x of 0x, or 0 */
  int precision; /* negative if there is none */
  const char *rest;
  char conversion;
};

void __c2xx_format_put(struct formatter *f, int c);

/* Writes what goes before `length` characters of a value: padding, the sign and the radix. */
void __c2xx_format_start(struct formatter *f, int length);

/* In the letter of a conversion. */
enum { LOWER_CASE_BIT = 'a' - 'A' };

#endif
