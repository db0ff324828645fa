/* The printf functions that write to strings. */
#include "format.h"

static int format_limited(char *text, size_t words, const char *format, va_list arguments) {
  char terminator;
  if (words == 0) {
    text = &terminator;
    words = 1;
  }
  return __c2xx_format(NULL, text, words - 1, format, arguments);
}
ALIAS(vsnprintf, format_limited);

int vsprintf(char *text, const char *format, va_list arguments) {
  return __c2xx_format(NULL, text, SIZE_MAX, format, arguments);
}

int snprintf(char *text, size_t words, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = format_limited(text, words, format, arguments);
  va_end(arguments);
  return length;
}

int sprintf(char *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = __c2xx_format(NULL, text, SIZE_MAX, format, arguments);
  va_end(arguments);
  return length;
}
