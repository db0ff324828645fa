/* Writing to streams (C11 7.21.7, 7.21.8). */
#include "stream.h"

#include <string.h>

FILE __c2xx_stdout = {SEMIHOST_STDOUT, STREAM_WRITES};
FILE __c2xx_stderr = {SEMIHOST_STDERR, STREAM_WRITES};

/* A device may take fewer words than it is offered. */
size_t __c2xx_write_words(size_t words, const char *from, FILE *stream) {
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
  return __c2xx_write_words(1, (const char *)&c, stream) ? EOF : c;
}
ALIAS(fputc, __c2xx_put);
ALIAS(putc, __c2xx_put);

int putchar(int c) {
  return __c2xx_put(c, stdout);
}

int fputs(const char *text, FILE *stream) {
  return __c2xx_write_words(strlen(text), text, stream) ? EOF : 0;
}

int puts(const char *text) {
  return __c2xx_write_words(strlen(text), text, stdout) ? EOF : __c2xx_put('\n', stdout);
}

size_t fwrite(const void *items, size_t words, size_t count, FILE *stream) {
  size_t total = words * count;
  return total ? (total - __c2xx_write_words(total, items, stream)) / words : 0;
}
