/* The scanf functions (C11 7.21.6.2). A number is collected as text, one character at a time and
 * with one of look-ahead, and then converted as strtol and strtod do. */
#include "parse.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A program has it only if its formats can ask for a float. */
// NOLINTNEXTLINE(readability-redundant-declaration)
__attribute__((weak)) __typeof__(__c2xx_parse_float) __c2xx_parse_float;

enum { LONGEST_NUMBER = 64 }; /* in characters */

struct scanner {
  FILE *stream; /* or NULL */
  const char *text;
  int consumed;
  bool starved; /* the input ended where something was needed */

  /* The conversion under way. */
  unsigned width; /* that is left */
  int words;      /* of an integer */
  char *to;       /* where its characters go, or NULL */
};

static int peek(const struct scanner *s) {
  if (s->stream)
    return ungetc(fgetc(s->stream), s->stream);
  return s->text[s->consumed] ? s->text[s->consumed] : EOF;
}

static void advance(struct scanner *s) {
  if (s->stream)
    fgetc(s->stream);
  s->consumed++;
}

static void skip_blanks(struct scanner *s) {
  while (isspace(peek(s)))
    advance(s);
}

/* The next character of the field, or EOF. */
static int peek_field(const struct scanner *s) {
  return s->width ? peek(s) : EOF;
}

/* Adds the next character to the field, if `wanted`. */
static bool take_if(struct scanner *s, bool wanted) {
  if (!wanted)
    return false;
  if (s->to)
    *s->to++ = peek(s);
  advance(s);
  s->width--;
  return true;
}

static bool take(struct scanner *s, char lower_case) {
  return take_if(s, tolower(peek_field(s)) == lower_case);
}

static void take_sign(struct scanner *s) {
  if (!take(s, '-'))
    take(s, '+');
}

static void take_digits(struct scanner *s, unsigned base) {
  while (take_if(s, __c2xx_digit_value(peek_field(s)) < base))
    continue;
}

/* Takes a leading 0 or 0x, and returns the base of the digits that follow. */
static unsigned take_radix(struct scanner *s, unsigned base, unsigned base_after_zero) {
  if (!take(s, '0'))
    return base;
  return take(s, 'x') ? 16 : base_after_zero;
}

static void take_integer(struct scanner *s, unsigned base) {
  if (base == 0 || base == 16)
    base = take_radix(s, base ? base : 10, base ? base : 8);
  take_digits(s, base);
}

static void take_float(struct scanner *s) {
  static const __flash char infinity[] = "infinity", nan[] = "nan";
  const __flash char *word = tolower(peek_field(s)) == 'n' ? nan : infinity;
  if (take(s, *word)) {
    while (*++word && take(s, *word))
      continue;
    return;
  }
  unsigned base = take_radix(s, 10, 10);
  take_digits(s, base);
  if (take(s, '.'))
    take_digits(s, base);
  if (take(s, base == 16 ? 'p' : 'e')) {
    take_sign(s);
    take_digits(s, 10);
  }
}

/* Stores the number unless `target` is NULL. */
static bool scan_number(struct scanner *s, char conversion, void *target) {
  char text[LONGEST_NUMBER + 1], *end;
  union integer value;
  s->to = text;
  if (s->width > LONGEST_NUMBER)
    s->width = LONGEST_NUMBER;
  take_sign(s);
  conversion = tolower(conversion);
  bool is_float = conversion == 'a' || (conversion >= 'e' && conversion <= 'g');
  int base = conversion == 'i'                        ? 0
             : conversion == 'o'                      ? 8
             : conversion == 'x' || conversion == 'p' ? 16
                                                      : 10;
  if (is_float)
    take_float(s);
  else
    take_integer(s, base);
  *s->to = '\0';
  if (is_float)
    value.as_long = bits_of(__c2xx_parse_float(text, &end));
  else
    __c2xx_parse_integer(text, &end, base, value.words, LENGTH(value.words), false);
  if (end == text || *end)
    return false;
  if (target)
    memcpy(target, value.words, is_float ? sizeof(float) : s->words);
  return true;
}

/* A decimal integer in a string needs no collecting. */
static bool scan_decimal_in_place(struct scanner *s, void *target) {
  const char *start = s->text + s->consumed;
  char *end;
  union integer value;
  __c2xx_parse_integer(start, &end, 10, value.words, s->words < 2 ? 2 : s->words, false);
  s->consumed += end - start;
  if (end != start && target)
    memcpy(target, value.words, s->words);
  return end != start;
}

/* `set` follows the opening bracket. Returns the closing one, or the end of the format. */
static const char *end_of_set(const char *set) {
  set += *set == '^';
  set += *set == ']';
  while (*set && *set != ']')
    set++;
  return set;
}

static bool set_has(const char *set, int c) {
  const char *end = end_of_set(set);
  bool negated = *set == '^';
  for (set += negated; set < end; set++) {
    char first = *set;
    if (set[1] == '-' && set + 2 < end)
      set += 2;
    if (c >= first && c <= *set)
      return !negated;
  }
  return negated;
}

/* %c, %s and %[. `conversion` points at the letter or bracket. */
static bool scan_text(struct scanner *s, const char *conversion, char *target) {
  int start = s->consumed;
  s->to = target;
  for (int c; (c = peek_field(s)) != EOF;)
    if (!take_if(s, *conversion == '[' ? set_has(conversion + 1, c)
                                       : *conversion == 'c' || !isspace(c)))
      break;
  if (*conversion == 'c')
    return s->width == 0;
  if (target && s->consumed > start)
    *s->to = '\0';
  return s->consumed > start;
}

/* Reads the width and the size of a conversion. Returns where its letter is. */
static const char *read_conversion(struct scanner *s, const char *format) {
  for (s->width = 0; isdigit(*format); format++)
    s->width = s->width * 10 + *format - '0';
  for (s->words = 1;; format++) {
    if (*format == 'j' || (*format == 'l' && s->words > 1))
      s->words = sizeof(long long);
    else if (*format == 'l')
      s->words = sizeof(long);
    else if (*format != 'h' && *format != 'z' && *format != 't' && *format != 'L')
      break;
  }
  if (s->width == 0)
    s->width = *format == 'c' ? 1 : SIZE_MAX;
  return format;
}

static bool has_input(struct scanner *s) {
  s->starved = peek(s) == EOF;
  return !s->starved;
}

static bool match(struct scanner *s, char c) {
  if (!has_input(s) || peek(s) != c)
    return false;
  advance(s);
  return true;
}

static bool convert(struct scanner *s, const char *conversion, void *target) {
  if (*conversion == 'n') {
    union integer count = {.as_long_long = s->consumed};
    if (target)
      memcpy(target, count.words, s->words);
    return true;
  }
  if (*conversion != 'c' && *conversion != '[')
    skip_blanks(s);
  if (!has_input(s))
    return false;
  if (*conversion == 'c' || *conversion == 's' || *conversion == '[')
    return scan_text(s, conversion, target);
  if (!s->stream && s->width == SIZE_MAX && (*conversion == 'd' || *conversion == 'u'))
    return scan_decimal_in_place(s, target);
  return scan_number(s, *conversion, target);
}

// NOLINTNEXTLINE(readability-non-const-parameter): a va_list
static int scan(FILE *stream, const char *text, const char *format, va_list arguments) {
  struct scanner s = {stream, text};
  int assigned = 0;
  for (bool matched = true; matched && *format; format++) {
    if (isspace(*format)) {
      skip_blanks(&s);
    } else if (*format != '%') {
      matched = match(&s, *format);
    } else if (*++format == '%') {
      skip_blanks(&s);
      matched = match(&s, '%');
    } else {
      bool wanted = *format != '*';
      format = read_conversion(&s, format + !wanted);
      const char *last = *format == '[' ? end_of_set(format + 1) : format;
      matched = *last && convert(&s, format, wanted ? va_arg(arguments, void *) : NULL);
      assigned += matched && wanted && *format != 'n';
      format = last;
    }
  }
  return assigned == 0 && s.starved ? EOF : assigned;
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
  return scan(stream, NULL, format, arguments);
}

int vscanf(const char *format, va_list arguments) {
  return scan(stdin, NULL, format, arguments);
}

int vsscanf(const char *text, const char *format, va_list arguments) {
  return scan(NULL, text, format, arguments);
}

int fscanf(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int assigned = scan(stream, NULL, format, arguments);
  va_end(arguments);
  return assigned;
}

int scanf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int assigned = scan(stdin, NULL, format, arguments);
  va_end(arguments);
  return assigned;
}

int sscanf(const char *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int assigned = scan(NULL, text, format, arguments);
  va_end(arguments);
  return assigned;
}
