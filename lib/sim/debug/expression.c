/* C expressions, evaluated as they are parsed, by precedence climbing.
 *
 * There are no calls, so nothing but `=` has an effect. Integer arithmetic has 64 bits, as a
 * calculator should. As in GDB, `$name` is a register and `object@n` an array of n such objects. */
#include "debug/values.h"

#include "c2xx/infix.h"

#include <string.h>

enum { MAX_NESTING = 200 };

struct parser {
  struct scope *scope;
  const char *rest;
  unsigned nesting;
  bool is_skipped; /* the right side of && or || that the left has decided */
};

static struct value parse_assignment(struct parser *p);
static struct value parse_unary(struct parser *p);

static struct value truth(bool holds) {
  return value_of_integer(&type_int, holds);
}

/* In the narrowest of int, long and long long that holds it. */
static struct value number(int64_t integer) {
  return value_of_integer(integer == (int16_t)integer   ? &type_int
                          : integer == (int32_t)integer ? &type_long
                                                        : &type_long_long,
                          integer);
}

/* Tokens */

static bool looks_at(struct parser *p, const char *spelling) {
  p->rest += strspn(p->rest, " \t");
  return !p->scope->error && g_str_has_prefix(p->rest, spelling);
}

static bool accept(struct parser *p, const char *spelling) {
  bool found = looks_at(p, spelling);
  p->rest += found ? strlen(spelling) : 0;
  return found;
}

static void fail_here(struct parser *p) {
  if (*p->rest)
    scope_fail(p->scope, "syntax error in the expression, at '%.20s'", p->rest);
  else
    scope_fail(p->scope, "the expression ends too soon");
}

static void expect(struct parser *p, const char *spelling) {
  if (!accept(p, spelling))
    fail_here(p);
}

/* Empty if no name comes next. */
static const char *take_name(struct parser *p) {
  looks_at(p, "");
  size_t length =
      g_ascii_isdigit(*p->rest) ? 0 : strspn(p->rest, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$");
  p->rest += length;
  return arena_strndup(p->scope->arena, p->rest - length, length);
}

/* Operands */

static struct value parse_number(struct parser *p) {
  char *integer_end, *real_end;
  uint64_t integer = g_ascii_strtoull(p->rest, &integer_end, 0);
  double real = g_ascii_strtod(p->rest, &real_end);
  p->rest = MAX(integer_end, real_end);
  p->rest += strspn(p->rest, "uUlLfF");
  return real_end > integer_end ? (struct value){.type = &type_float, .real = real}
                                : number((int64_t)integer);
}

static struct value parse_character(struct parser *p) {
  size_t length = *p->rest == '\\' && p->rest[1] ? 2 + strcspn(p->rest + 2, "'") : *p->rest != 0;
  g_autofree char *spelling = g_strndup(p->rest, length);
  g_autofree char *meaning =
      g_str_has_suffix(spelling, "\\") && length != 2 ? g_strdup("") : g_strcompress(spelling);
  p->rest += length;
  expect(p, "'");
  return value_of_integer(type_named(p->scope, "char"), (uint8_t)*meaning);
}

static struct value dollar_value(struct scope *scope, const char *name) {
  const struct machine *m = scope->machine;
  unsigned known = scope->history ? scope->history->len : 0;
  uint64_t index = known;
  struct value value = truth(false);
  if (g_str_equal(name, "cycles"))
    return value_of_integer(&type_long_long, (int64_t)m->cycles);
  if (known && (!*name || g_ascii_string_to_unsigned(name, 10, 1, known, &index, NULL)))
    return g_array_index(scope->history, struct value, index - 1);
  if (!register_find(name, &value))
    scope_fail(scope, "there is no register or earlier value $%s", name);
  return value;
}

static struct value parse_primary(struct parser *p) {
  struct value value = truth(false);
  if (accept(p, "(")) {
    value = parse_assignment(p);
    expect(p, ")");
    return value;
  }
  if (accept(p, "'"))
    return parse_character(p);
  if (g_ascii_isdigit(*p->rest))
    return parse_number(p);
  const char *name = take_name(p);
  if (*name == '$')
    return dollar_value(p->scope, name + 1);
  if (!*name)
    fail_here(p);
  else if (!variable_find(p->scope, name, &value))
    scope_fail(p->scope, "no symbol \"%s\" in the current context", name);
  return value;
}

/* Either of . and -> takes a record or a pointer to one. */
static struct value select_member(struct parser *p, struct value record) {
  const char *name = take_name(p);
  if (record.type->kind != TYPE_RECORD && record.type->target)
    record = value_pointed_to(p->scope, record);
  const struct coff_symbol *member;
  for (unsigned i = 0; record.type->kind == TYPE_RECORD &&
                       (member = type_member(p->scope->machine->program, record.type, i));
       i++)
    if (g_str_equal(program_c_name(member->name), name))
      return value_member(p->scope, record, member);
  scope_fail(p->scope, "%s has no member named \"%s\"",
             type_spelling(p->scope->arena, record.type, ""), name);
  return record;
}

/* Operators */

static int64_t divide(struct parser *p, enum infix_operation operation, int64_t a, int64_t b) {
  if (b == 0 && !p->is_skipped)
    scope_fail(p->scope, "division by zero");
  if (b == 0 || b == -1)
    return operation == INFIX_DIVIDE ? (int64_t)((uint64_t)a * b) : 0;
  return operation == INFIX_DIVIDE ? a / b : a % b;
}

static int64_t integer_result(struct parser *p, enum infix_operation operation, uint64_t a,
                              uint64_t b) {
  switch (operation) {
  case INFIX_SHIFT_LEFT:
    return (int64_t)(a << b % 64);
  case INFIX_SHIFT_RIGHT:
    return (int64_t)a >> b % 64;
  case INFIX_OR:
    return (int64_t)(a | b);
  case INFIX_XOR:
    return (int64_t)(a ^ b);
  case INFIX_AND:
    return (int64_t)(a & b);
  case INFIX_ADD:
    return (int64_t)(a + b);
  case INFIX_SUBTRACT:
    return (int64_t)(a - b);
  case INFIX_MULTIPLY:
    return (int64_t)(a * b);
  default:
    return divide(p, operation, (int64_t)a, (int64_t)b);
  }
}

static double real_result(struct parser *p, enum infix_operation operation, double a, double b) {
  if (operation < INFIX_ADD || operation == INFIX_REMAINDER)
    scope_fail(p->scope, "%s needs integers", infix_operators[operation].spelling);
  return operation == INFIX_ADD        ? a + b
         : operation == INFIX_SUBTRACT ? a - b
         : operation == INFIX_MULTIPLY ? a * b
                                       : a / b;
}

static long double magnitude(struct value value) {
  return value.type->kind == TYPE_FLOAT ? (long double)value.real : (long double)value.integer;
}

static struct value pointer_sum(struct value pointer, struct value other, bool subtracts) {
  uint16_t size = MAX(pointer.type->target->size_words, 1) & UINT16_MAX;
  if (other.type->kind == TYPE_POINTER && subtracts)
    return number((pointer.integer - other.integer) / MAX(size, 1));
  uint64_t words = (uint64_t)other.integer * size;
  pointer.integer = (uint16_t)(pointer.integer + (subtracts ? -words : words));
  return pointer;
}

static struct value arithmetic(struct parser *p, enum infix_operation operation, struct value a,
                               struct value b) {
  if (a.type->kind == TYPE_POINTER && (operation == INFIX_ADD || operation == INFIX_SUBTRACT))
    return pointer_sum(a, b, operation == INFIX_SUBTRACT);
  if (b.type->kind == TYPE_POINTER && operation == INFIX_ADD)
    return pointer_sum(b, a, false);
  if (a.type->kind == TYPE_FLOAT || b.type->kind == TYPE_FLOAT)
    return (struct value){
        .type = &type_float,
        .real = real_result(p, operation, (double)magnitude(a), (double)magnitude(b))};
  return number(integer_result(p, operation, a.integer, b.integer));
}

static struct value repeat(struct parser *p, struct value first, struct value count) {
  if (first.storage != STORAGE_MEMORY || count.integer < 1 || count.integer > ISA_SPACE_WORDS)
    scope_fail(p->scope, "@ needs an object in memory and a positive count");
  else
    first.type = type_derived(p->scope->arena, TYPE_ARRAY, first.type, count.integer);
  return first;
}

static struct value apply(struct parser *p, enum infix_operation operation, struct value left,
                          struct value right) {
  right = value_fetch(p->scope, right);
  left = value_fetch(p->scope, left);
  long double a = magnitude(left), b = magnitude(right);
  switch (operation) {
  case INFIX_EQUAL:
    return truth(a == b);
  case INFIX_UNEQUAL:
    return truth(a != b);
  case INFIX_AT_MOST:
    return truth(a <= b);
  case INFIX_AT_LEAST:
    return truth(a >= b);
  case INFIX_LESS:
    return truth(a < b);
  case INFIX_GREATER:
    return truth(a > b);
  default:
    return arithmetic(p, operation, left, right);
  }
}

static struct value select_element(struct parser *p, struct value array, struct value index) {
  if (array.storage != STORAGE_SCATTERED || array.type->kind != TYPE_ARRAY)
    return value_pointed_to(p->scope, apply(p, INFIX_ADD, array, index));
  const struct type *element = array.type->target;
  return value_part(array, element,
                    (uint16_t)value_fetch(p->scope, index).integer * element->size_words);
}

static struct value parse_postfix(struct parser *p) {
  struct value value = parse_primary(p);
  for (;;)
    if (accept(p, ".") || accept(p, "->")) {
      value = select_member(p, value);
    } else if (accept(p, "[")) {
      if (!value.type->target)
        scope_fail(p->scope, "a value of type %s cannot be indexed", value.type->name);
      value = select_element(p, value, parse_assignment(p));
      expect(p, "]");
    } else {
      return value;
    }
}

/* A type name in parentheses; or NULL, with nothing consumed. */
static const struct type *parse_type_name(struct parser *p) {
  const char *start = p->rest;
  g_autoptr(GString) words = g_string_new(NULL);
  for (const char *word = accept(p, "(") ? take_name(p) : ""; *word; word = take_name(p))
    g_string_append_printf(words, "%s%s", words->len ? " " : "", word);
  const struct type *type = words->len ? type_named(p->scope, words->str) : NULL;
  for (unsigned i = 0; type && i < MAX_NESTING && accept(p, "*"); i++)
    type = type_derived(p->scope->arena, TYPE_POINTER, type, 0);
  if (type && accept(p, ")"))
    return type;
  p->rest = start;
  return NULL;
}

static struct value parse_prefixed(struct parser *p) {
  struct scope *scope = p->scope;
  const struct type *type = parse_type_name(p);
  if (type)
    return value_convert(scope, parse_unary(p), type);
  if (accept(p, "+"))
    return apply(p, INFIX_ADD, number(0), parse_unary(p));
  if (accept(p, "-"))
    return apply(p, INFIX_MULTIPLY, number(-1), parse_unary(p));
  if (accept(p, "~"))
    return apply(p, INFIX_XOR, number(-1), parse_unary(p));
  if (accept(p, "!"))
    return truth(!value_is_true(scope, parse_unary(p)));
  if (accept(p, "*"))
    return value_pointed_to(scope, parse_unary(p));
  if (accept(p, "&"))
    return value_address(scope, parse_unary(p));
  const char *start = p->rest;
  if (g_str_equal(take_name(p), "sizeof"))
    return number(((type = parse_type_name(p)) ? type : parse_unary(p).type)->size_words);
  p->rest = start;
  return parse_postfix(p);
}

static struct value nested(struct parser *p, struct value (*parse)(struct parser *)) {
  if (++p->nesting > MAX_NESTING)
    scope_fail(p->scope, "the expression nests more than %d deep", MAX_NESTING);
  struct value value = p->scope->error ? truth(false) : parse(p);
  p->nesting--;
  return value;
}

static struct value parse_unary(struct parser *p) {
  return nested(p, parse_prefixed);
}

static struct value parse_binary(struct parser *p, unsigned min_precedence);

static struct value parse_logical(struct parser *p, enum infix_operation operation,
                                  struct value left) {
  bool was_skipped = p->is_skipped, deciding = operation == INFIX_OR_ELSE;
  p->is_skipped = was_skipped || value_is_true(p->scope, left) == deciding;
  struct value right = parse_binary(p, infix_operators[operation].precedence + 1);
  bool result = p->is_skipped ? deciding : value_is_true(p->scope, right);
  p->is_skipped = was_skipped;
  return truth(result);
}

static struct value parse_binary(struct parser *p, unsigned min_precedence) {
  unsigned additive = infix_operators[INFIX_ADD].precedence; /* `@` comes just below */
  struct value left = parse_unary(p);
  for (;;) {
    if (min_precedence < additive && accept(p, "@")) {
      left = repeat(p, left, value_fetch(p->scope, parse_binary(p, additive)));
      continue;
    }
    const struct infix *infix = looks_at(p, "") ? infix_at(p->rest) : NULL;
    if (!infix || infix->precedence < min_precedence)
      return left;
    accept(p, infix->spelling);
    if (infix->operation == INFIX_OR_ELSE || infix->operation == INFIX_AND_THEN)
      left = parse_logical(p, infix->operation, left);
    else
      left = apply(p, infix->operation, left, parse_binary(p, infix->precedence + 1));
  }
}

static struct value parse_assignment(struct parser *p) {
  struct value left = parse_binary(p, 0);
  if (accept(p, "=")) {
    struct value right = nested(p, parse_assignment);
    if (!p->is_skipped)
      value_assign(p->scope, left, right);
  }
  return left;
}

/* Without -g every variable is taken for an int, which would be the wrong value of a long. */
static void warn_of_unknown_type(const struct machine *m, const char *name) {
  const struct coff_symbol *symbol = program_find_symbol(m->program, name);
  const struct extent *variable =
      symbol && !symbol->has_details ? program_variable_at(m->program, symbol->value) : NULL;
  if (variable && variable->symbol == symbol && variable->size_words > 1)
    diag_warning(m->diag, NOWHERE,
                 "%s is taken for an int, but may be larger; build with -g, or give its type, as "
                 "in *(long *)&%s",
                 name, name);
}

struct value scope_evaluate(struct scope *scope, const char *text) {
  warn_of_unknown_type(scope->machine, text);
  struct parser p = {.scope = scope, .rest = text};
  struct value value = parse_assignment(&p);
  looks_at(&p, "");
  if (*p.rest)
    fail_here(&p);
  return value;
}
