/* The engine of the printf functions (C11 7.21.6.1), and those that write to strings.
 *
 * Integers of all sizes are divided as arrays of words, so long long costs no 64-bit arithmetic.
 * Streams and floats are reached by weak references: a program has their code only if something
 * else asked for it. */
#include "format.h"
#include "stream.h"

// NOLINTBEGIN(readability-redundant-declaration)
__attribute__((weak)) __typeof__(__c2xx_put) __c2xx_put;
__attribute__((weak)) __typeof__(__c2xx_format_real) __c2xx_format_real;
// NOLINTEND(readability-redundant-declaration)

enum { MOST_DIGITS = 22 }; /* of a long long in octal */

void __c2xx_format_put(struct formatter *f, int c) {
  f->width--;
  if (f->stream) {
    if (__c2xx_put(c, f->stream) != c)
      f->length = EOF;
  } else if (f->room > 1) {
    f->room--;
    *f->text++ = c;
  }
  if (f->length >= 0)
    f->length = (int)(f->length + 1U);
}

/* Fills the field until `length` characters of it are left. */
static void pad(struct formatter *f, int c, int length) {
  while (f->width > length)
    __c2xx_format_put(f, c);
}

void __c2xx_format_sign(struct formatter *f, bool negative) {
  if (negative)
    f->sign = '-';
  else if (f->flags & FORMAT_PLUS)
    f->sign = '+';
  else if (f->flags & FORMAT_BLANK)
    f->sign = ' ';
}

void __c2xx_format_start(struct formatter *f, int length) {
  if (!(f->flags & (FORMAT_LEFT | FORMAT_ZEROS)))
    pad(f, ' ', length + (f->sign != 0) + (f->radix ? 2 : 0));
  if (f->sign)
    __c2xx_format_put(f, f->sign);
  if (f->radix) {
    __c2xx_format_put(f, '0');
    __c2xx_format_put(f, f->radix);
  }
  if (!(f->flags & FORMAT_LEFT))
    pad(f, '0', length);
}

static void put_text(struct formatter *f, const char *text, int length) {
  __c2xx_format_start(f, length);
  while (length-- > 0)
    __c2xx_format_put(f, *text++);
}

static void put_string(struct formatter *f, const char *text) {
  int length = 0;
  while (length != f->precision && text[length])
    length++;
  put_text(f, text, length);
}

/* Destroys `number`. */
static void put_integer(struct formatter *f, unsigned *number, int words) {
  char digits[MOST_DIGITS];
  char conversion = f->conversion;
  unsigned base = conversion == 'o' ? 8 : (conversion | LOWER_CASE_BIT) == 'x' ? 16 : 10;
  if (conversion == 'd' || conversion == 'i') {
    bool negative = (int)number[words - 1] < 0;
    if (negative)
      __c2xx_negate_words(number, words);
    __c2xx_format_sign(f, negative);
  }
  int count = 0;
  while ((words = __c2xx_significant_words(number, words))) {
    unsigned digit = __c2xx_divide_words(number, words, base);
    digits[count++] = digit + (digit < 10 ? '0' : conversion - ('x' - 'a') - 10);
  }
  int length = count;
  if (f->flags & FORMAT_ALTERNATE) {
    if (base == 8)
      length++;
    if (base == 16 && count)
      f->radix = conversion;
  }
  if (f->precision < 0)
    f->precision = 1;
  else
    f->flags &= ~FORMAT_ZEROS;
  if (length < f->precision)
    length = f->precision;
  __c2xx_format_start(f, length);
  while (length-- > 0)
    __c2xx_format_put(f, length < count ? digits[length] : '0');
}

/* The format, and the arguments, that are still to come. */
struct source {
  const char *format;
  va_list arguments;
};

static int read_number(struct source *source) {
  if (*source->format == '*') {
    source->format++;
    return va_arg(source->arguments, int);
  }
  int number = 0;
  for (unsigned digit; (digit = *source->format - '0') < 10; source->format++)
    number = number * 10 + digit;
  return number;
}

static unsigned read_flags(struct source *source) {
  for (unsigned flags = 0;; source->format++) {
    char c = *source->format;
    if (c == '0')
      flags |= FORMAT_ZEROS;
    else if (c == ' ' || c == '#' || c == '+' || c == '-')
      flags |= 1 << (c - ' ');
    else
      return flags;
  }
}

/* Reads what follows a percent sign. Returns the words that an integer argument has. */
static int read_conversion(struct formatter *f, struct source *source) {
  f->sign = f->radix = 0;
  f->flags = read_flags(source);
  f->width = read_number(source);
  if (f->width < 0) {
    f->width = -f->width;
    f->flags |= FORMAT_LEFT;
  }
  f->precision = -1;
  if (*source->format == '.') {
    source->format++;
    f->precision = read_number(source);
  }
  for (int words = 1;; source->format++) {
    char c = *source->format;
    if (c == 'j' || (c == 'l' && words > 1))
      words = sizeof(long long);
    else if (c == 'l')
      words = sizeof(long);
    else if (c != 'h' && c != 'z' && c != 't' && c != 'L')
      return f->conversion = c, words;
  }
}

static void convert(struct formatter *f, struct source *source) {
  union integer argument;
  int words = read_conversion(f, source);
  char c = f->conversion;
  if (!c)
    return;
  source->format++;
  if ((unsigned)((c | LOWER_CASE_BIT) - 'e') <= 'g' - 'e' || (c | LOWER_CASE_BIT) == 'a') {
    float value = va_arg(source->arguments, double);
    if (__c2xx_format_real)
      __c2xx_format_real(f, value);
    else
      __c2xx_format_put(f, '?');
    return;
  }
  if (c == '%') {
    __c2xx_format_put(f, c);
    return;
  }
  /* An argument's words come off the list from the highest down. */
  for (int i = c == 'c' || c == 's' || c == 'n' ? 1 : words; i-- > 0;)
    argument.words[i] = va_arg(source->arguments, unsigned);
  if (c == 'c') {
    put_text(f, (const char *)&argument.as_int, 1);
  } else if (c == 's') {
    put_string(f, (const char *)argument.as_int);
  } else if (c == 'n') {
    while (words-- > 0)
      ((int *)argument.as_int)[words] = words ? 0 : f->length;
  } else {
    if (c == 'p') {
      f->conversion = 'x';
      f->flags |= FORMAT_ALTERNATE;
    }
    put_integer(f, argument.words, words);
  }
}

int __c2xx_format(FILE *stream, char *text, size_t room, const char *format, va_list arguments) {
  struct formatter f;
  struct source source;
  source.format = format;
  va_copy(source.arguments, arguments);
  f.stream = stream;
  f.text = text;
  f.room = room;
  f.length = f.width = 0;
  for (char c; (c = *source.format++);) {
    if (c == '%') {
      convert(&f, &source);
      pad(&f, ' ', 0);
    } else {
      __c2xx_format_put(&f, c);
    }
  }
  va_end(source.arguments);
  if (f.room)
    *f.text = '\0';
  return f.length;
}

int vsnprintf(char *text, size_t words, const char *format, va_list arguments) {
  return __c2xx_format(NULL, text, words, format, arguments);
}

int vsprintf(char *text, const char *format, va_list arguments) {
  return __c2xx_format(NULL, text, SIZE_MAX, format, arguments);
}

int snprintf(char *text, size_t words, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = __c2xx_format(NULL, text, words, format, arguments);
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
