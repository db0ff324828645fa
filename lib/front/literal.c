/* The values of constants and string literals (C11 6.4.4, 6.4.5).
 *
 * A plain string has one source byte in each word, whatever the file's encoding. Only a prefixed
 * one (L, u, U) is decoded from UTF-8. */
#include "context.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_MAX = 0xFFFF };

static bool has_base_prefix(const struct token *number, char letter) {
  return number->length > 2 && number->text[0] == '0' && g_ascii_tolower(number->text[1]) == letter;
}

bool literal_is_floating(const struct token *number) {
  char exponent = has_base_prefix(number, 'x') ? 'p' : 'e';
  for (unsigned i = 0; i < number->length; i++)
    if (number->text[i] == '.' || g_ascii_tolower(number->text[i]) == exponent)
      return true;
  return false;
}

static bool read_integer_suffix(const char *at, const char *end, struct integer_literal *literal) {
  while (at < end) {
    if (g_ascii_tolower(*at) == 'u' && !literal->is_unsigned) {
      literal->is_unsigned = true;
      at++;
    } else if (g_ascii_tolower(*at) == 'l' && !literal->long_count) {
      literal->long_count = at + 1 < end && at[1] == at[0] ? 2 : 1;
      at += literal->long_count;
    } else {
      return false;
    }
  }
  return true;
}

struct integer_literal literal_integer(struct context *context, const struct token *number) {
  const char *at = number->text, *end = at + number->length;
  int base = has_base_prefix(number, 'x')   ? 16
             : has_base_prefix(number, 'b') ? 2
             : *at == '0'                   ? 8
                                            : 10;
  const char *digits = at += base == 16 || base == 2 ? 2 : 0;
  struct integer_literal literal = {.is_decimal = base == 10};
  bool overflows = false;
  for (int digit; at < end && (digit = g_ascii_xdigit_value(*at)) >= 0 && digit < base; at++) {
    overflows |= literal.value > (UINT64_MAX - digit) / base;
    literal.value = literal.value * base + digit;
  }
  if (at < end && base == 8 && g_ascii_isdigit(*at))
    report_error(context, number, "invalid digit '%c' in the octal constant '%.*s'", *at,
                 SPELLING(number));
  else if (at == digits || !read_integer_suffix(at, end, &literal))
    report_error(context, number, "invalid integer constant '%.*s'", SPELLING(number));
  else if (overflows)
    report_error(context, number, "the constant '%.*s' needs more than 64 bits", SPELLING(number));
  return literal;
}

/* Rounds once. GLib's locale-free reader gives a double, and a second rounding can be wrong. */
static float read_single(const char *text, char **end) {
  locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
  locale_t users = uselocale(plain);
  float value = strtof(text, end);
  uselocale(users);
  freelocale(plain);
  return value;
}

float literal_floating(struct context *context, const struct token *number, enum type_kind *kind) {
  g_autofree char *text = g_ascii_strdown(number->text, number->length);
  char *suffix;
  float value = read_single(text, &suffix);
  *kind = *suffix == 'f' ? TYPE_FLOAT : *suffix == 'l' ? TYPE_LONG_DOUBLE : TYPE_DOUBLE;
  if (suffix[*kind != TYPE_DOUBLE] || (has_base_prefix(number, 'x') && !strchr(text, 'p')))
    report_error(context, number, "invalid floating constant '%.*s'", SPELLING(number));
  else if (isinf(value) || (value == 0 && g_ascii_strtod(text, NULL) != 0))
    report_warning(context, WARN_OVERFLOW, number,
                   "'%.*s' becomes %s: all floating types are single precision", SPELLING(number),
                   value == 0 ? "zero" : "infinity");
  return value;
}

enum type_kind literal_element_kind(const struct token *token) {
  if (token->text[0] == 'U')
    return TYPE_UNSIGNED_LONG;
  return token->text[0] == 'u' && token->text[1] != '8' ? TYPE_UNSIGNED_INT : TYPE_CHAR;
}

struct decoder {
  struct context *context;
  const struct token *token;
  const char *at, *end;
  bool is_wide;
  uint32_t max_unit;
  GArray *units;
};

static void put_unit(struct decoder *d, uint64_t value) {
  if (value > d->max_unit)
    report_warning(d->context, WARN_OVERFLOW, d->token, "an escape sequence is out of range");
  uint32_t unit = value & d->max_unit;
  g_array_append_val(d->units, unit);
}

static void put_code_point(struct decoder *d, gunichar point) {
  if (!d->is_wide) {
    char bytes[6];
    for (int i = 0, count = g_unichar_to_utf8(point, bytes); i < count; i++)
      put_unit(d, (unsigned char)bytes[i]);
  } else if (point > d->max_unit) {
    g_autofree gunichar2 *pair = g_ucs4_to_utf16(&point, 1, NULL, NULL, NULL);
    put_unit(d, pair[0]);
    put_unit(d, pair[1]);
  } else {
    put_unit(d, point);
  }
}

/* Values past 32 bits stay past them. */
static uint64_t read_digits(struct decoder *d, int base, size_t min_count, size_t max_count) {
  uint64_t value = 0;
  size_t count = 0;
  for (; d->at < d->end && count < max_count; d->at++, count++) {
    int digit = g_ascii_xdigit_value(*d->at);
    if (digit < 0 || digit >= base)
      break;
    value = MIN(value, UINT32_MAX) * base + digit;
  }
  if (count < min_count)
    report_error(d->context, d->token, "an escape sequence lacks hexadecimal digits");
  return value;
}

static void decode_escape(struct decoder *d) {
  static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
  if (*d->at >= '0' && *d->at <= '7') {
    put_unit(d, read_digits(d, 8, 1, 3));
    return;
  }
  char letter = *d->at++;
  const char *known = strchr(letters, letter);
  if (known) {
    put_unit(d, meanings[known - letters]);
  } else if (letter == 'x') {
    put_unit(d, read_digits(d, 16, 1, SIZE_MAX));
  } else if (letter == 'u' || letter == 'U') {
    size_t count = letter == 'u' ? 4 : 8;
    gunichar point = read_digits(d, 16, count, count);
    if (g_unichar_validate(point))
      put_code_point(d, point);
    else
      report_error(d->context, d->token, "U+%04X is not a character", point);
  } else {
    report_warning(d->context, WARN_ESCAPE, d->token, "unknown escape sequence '\\%c'",
                   g_ascii_isprint(letter) ? letter : '?');
    put_unit(d, (unsigned char)letter);
  }
}

void literal_decode(struct context *context, const struct token *token, GArray *units) {
  size_t prefix_length = strcspn(token->text, "'\"");
  bool is_long = literal_element_kind(token) == TYPE_UNSIGNED_LONG;
  struct decoder d = {.context = context,
                      .token = token,
                      .at = token->text + prefix_length + 1,
                      .end = token->text + token->length - 1,
                      .is_wide = prefix_length == 1,
                      .max_unit = is_long ? UINT32_MAX : WORD_MAX,
                      .units = units};
  while (d.at < d.end) {
    if (*d.at == '\\') {
      d.at++;
      decode_escape(&d);
    } else if (d.is_wide && g_unichar_validate(g_utf8_get_char_validated(d.at, d.end - d.at))) {
      put_code_point(&d, g_utf8_get_char(d.at));
      d.at = g_utf8_next_char(d.at);
    } else {
      put_unit(&d, (unsigned char)*d.at++);
    }
  }
}

int64_t literal_character(struct context *context, const struct token *token) {
  g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  literal_decode(context, token, units);
  if (token->text[token->length - 2] == '\'' && !units->len)
    report_error(context, token, "empty character constant");
  if (units->len > 1)
    report_warning(context, WARN_MULTICHAR, token, "a character constant of %u characters",
                   units->len);
  uint32_t value = 0;
  for (unsigned i = 0; i < units->len; i++)
    value = value << OCTET_BITS | g_array_index(units, uint32_t, i);
  enum type_kind kind = literal_element_kind(token);
  if (kind == TYPE_CHAR)
    return (int16_t)value;
  return kind == TYPE_UNSIGNED_INT ? (uint16_t)value : value;
}
