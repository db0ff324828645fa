/* Expressions, evaluated as they are parsed, by precedence climbing. Arithmetic is signed, 32 bits
 * wide, and wraps. An address allows only what a relocation can express: a constant added or
 * subtracted, the difference within a section, and its page (`>> 7`). */
#include "sections.h"

#include "c2xx/infix.h"
#include "c2xx/number.h"

#include <limits.h>

static const struct value unknown = {.unknown = true, .forward = true};

static struct value parse_binary(struct assembler *as, unsigned min_precedence, unsigned depth);

unsigned as_parse_number(struct span token, uint64_t *number) {
  return number_parse_ti(token.start, token.length, 10, number);
}

static struct value parse_number(struct assembler *as) {
  struct span token = {as->at, 0};
  while (is_name_part(*as->at))
    as->at++;
  token.length = (int)(as->at - token.start);
  uint64_t number = 0;
  if (!as_parse_number(token, &number))
    as_error(as, token.start, "'%.*s' is not an integer constant", token.length, token.start);
  else if (number > UINT32_MAX)
    as_error(as, token.start, "the constant does not fit in 32 bits");
  return (struct value){.number = (int32_t)(uint32_t)number};
}

/* One or two characters in single quotes, the first in the high byte. */
static struct value parse_characters(struct assembler *as) {
  const char *start = as->at, *end = as_quote_end(start);
  unsigned count = 0, number = 0;
  for (const char *c = start + 1; end && c < end - 1; c += *c == '\'' ? 2 : 1, count++)
    number = number << CHAR_BIT | (unsigned char)*c;
  if (!end || count > 2)
    as_error(as, start, "a character constant is one or two characters in single quotes");
  as->at = end ? end : start + strlen(start);
  return (struct value){.number = (uint16_t)number};
}

static struct value parse_name(struct assembler *as) {
  struct span name = as_expect_name(as);
  if (name.length == 1 && *name.start == '$')
    return as_here(as);
  return as_symbol_value(as, name);
}

static struct value apply_unary(struct assembler *as, const char *at, struct value operand) {
  if (*at == '+')
    return operand;
  if (is_address(operand))
    as_error(as, at, "'%c' needs a number, but this is an address that only the linker will know",
             *at);
  uint32_t number = operand.number;
  number = *at == '-' ? -number : *at == '~' ? ~number : !number;
  return (struct value){(int32_t)number, .forward = operand.forward, .unknown = operand.unknown};
}

static struct value parse_unary(struct assembler *as, unsigned depth) {
  char c = as_peek(as);
  const char *at = as->at;
  if (depth > MAX_NESTING) {
    as_error(as, at, "the expression is nested more than %d deep", MAX_NESTING);
    as_skip_rest(as);
  } else if (g_ascii_isdigit(c)) {
    return parse_number(as);
  } else if (is_name_start(c)) {
    return parse_name(as);
  } else if (c == '\'') {
    return parse_characters(as);
  } else if (as_accept(as, '(')) {
    struct value value = parse_binary(as, 0, depth + 1);
    as_expect(as, ')');
    return value;
  } else if (c && strchr("+-~!", c)) {
    as->at++;
    return apply_unary(as, at, parse_unary(as, depth + 1));
  }
  as_error(as, at, "expected a number or a symbol");
  return unknown;
}

/* Makes `result` an address where the operation gives one. False if no relocation can say it. */
static bool combine_addresses(enum infix_operation operation, struct value a, struct value b,
                              struct value *result) {
  if (a.is_page || b.is_page)
    return false;
  if (is_address(a) && is_address(b)) {
    bool same_base = a.section == b.section && (a.section || a.symbol == b.symbol);
    return same_base && (operation == INFIX_SUBTRACT || infix_compares(operation));
  }
  result->section = is_address(a) ? a.section : b.section;
  result->symbol = is_address(a) ? a.symbol : b.symbol;
  if (operation == INFIX_SHIFT_RIGHT && is_address(a) && b.number == ISA_PAGE_BITS) {
    result->number = a.number;
    result->is_page = true;
    return true;
  }
  return operation == INFIX_ADD || (operation == INFIX_SUBTRACT && is_address(a));
}

static struct value apply_binary(struct assembler *as, const char *at, struct infix infix,
                                 struct value a, struct value b) {
  if (a.unknown || b.unknown)
    return unknown;
  struct value result = {infix_apply(infix.operation, a.number, b.number),
                         .forward = a.forward || b.forward};
  if ((is_address(a) || is_address(b)) && !combine_addresses(infix.operation, a, b, &result)) {
    as_error(as, at, "'%s' cannot be applied to an address that only the linker will know",
             infix.spelling);
    return unknown;
  }
  if (infix_divides(infix.operation) && !b.number)
    as_error(as, at, "division by zero");
  return result;
}

/* Beside C's operators there are `<>` and `=`. The spelling is NULL if none is next. */
static struct infix infix_next(struct assembler *as) {
  if (as_at_operand_end(as) ||
      (*as->at == '/' && (as->at[1] == '/' || as->at[1] == '*'))) /* C's comments */
    return (struct infix){0};
  if (g_str_has_prefix(as->at, "<>"))
    return (struct infix){"<>", INFIX_UNEQUAL, infix_operators[INFIX_UNEQUAL].precedence};
  if (as->at[0] == '=' && as->at[1] != '=')
    return (struct infix){"=", INFIX_EQUAL, infix_operators[INFIX_EQUAL].precedence};
  const struct infix *infix = infix_at(as->at);
  return infix ? *infix : (struct infix){0};
}

static struct value parse_binary(struct assembler *as, unsigned min_precedence, unsigned depth) {
  struct value left = parse_unary(as, depth);
  struct infix infix;
  while ((infix = infix_next(as)).spelling && infix.precedence >= min_precedence) {
    const char *at = as->at;
    as->at += strlen(infix.spelling);
    left = apply_binary(as, at, infix, left, parse_binary(as, infix.precedence + 1, depth));
  }
  return left;
}

struct value as_expression(struct assembler *as) {
  return parse_binary(as, 0, 0);
}

int32_t as_check_number(struct assembler *as, const char *at, struct value value, const char *what,
                        int32_t min, int32_t max) {
  if (is_address(value))
    as_error(as, at, "%s must be a number, but this is an address that only the linker will know",
             what);
  else if (!value.unknown && (value.number < min || value.number > max))
    as_error(as, at, "%s must be from %d to %d, not %d", what, min, max, value.number);
  else if (!value.unknown)
    return value.number;
  return CLAMP(0, min, max);
}

int32_t as_number(struct assembler *as, const char *what, int32_t min, int32_t max) {
  const char *at = skip_blanks(as->at);
  return as_check_number(as, at, as_expression(as), what, min, max);
}

int32_t as_known_number(struct assembler *as, const char *what, int32_t min, int32_t max) {
  const char *at = skip_blanks(as->at);
  struct value value = as_expression(as);
  if (value.forward)
    as_error(as, at, "%s may use only symbols that are defined above it", what);
  return as_check_number(as, at, value.forward ? unknown : value, what, min, max);
}

int32_t as_known_number_in(struct assembler *as, const char *text, const char *what) {
  const char *line = as->line, *at = as->at;
  as->line = as->at = text;
  int32_t number = as_known_number(as, what, INT32_MIN, INT32_MAX);
  if (!as_at_end(as))
    as_error(as, as->at, "expected the end of %s", what);
  as->line = line;
  as->at = at;
  return number;
}
