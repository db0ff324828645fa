/* Writing to streams (C11 7.21.7, 7.21.8), and the printf functions that do. */
#include "format.h"
#include "stream.h"

#include <string.h>

FILE __c2xx_stdout = {SEMIHOST_STDOUT, STREAM_WRITES};
FILE __c2xx_stderr = {SEMIHOST_STDERR, STREAM_WRITES};

/* Returns how many words are left unwritten. A device may take fewer than it is offered. */
static size_t write_words(FILE *stream, const char *from, size_t words) {
  while (words > 0) {
    int written = stream->state & STREAM_WRITES ? __c2xx_write(stream->descriptor, from, words) : 0;
    if (written <= 0) {
      stream->state |= STREAM_FAILED;
      break;
    }
    from += written;
    words -= written;
  }
  return words;
}

int __c2xx_put(int c, FILE *stream) {
  return write_words(stream, (const char *)&c, 1) ? EOF : c;
}
ALIAS(fputc, __c2xx_put);
ALIAS(putc, __c2xx_put);

int putchar(int c) {
  return __c2xx_put(c, stdout);
}

int fputs(const char *text, FILE *stream) {
  return write_words(stream, text, strlen(text)) ? EOF : 0;
}

int puts(const char *text) {
  return write_words(stdout, text, strlen(text)) ? EOF : __c2xx_put('\n', stdout);
}

size_t fwrite(const void *items, size_t words, size_t count, FILE *stream) {
  size_t total = words * count;
  return total ? (total - write_words(stream, items, total)) / words : 0;
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
  return __c2xx_format(stream, NULL, 0, format, arguments);
}

int vprintf(const char *format, va_list arguments) {
  return __c2xx_format(stdout, NULL, 0, format, arguments);
}

int fprintf(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = __c2xx_format(stream, NULL, 0, format, arguments);
  va_end(arguments);
  return length;
}

int printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = __c2xx_format(stdout, NULL, 0, format, arguments);
  va_end(arguments);
  return length;
}
