/* Builtins that are typed like functions: the chip's intrinsics, and most of GCC's. A few become
 * plain expressions here; the others are left to irgen, unless their arguments are constants. */
#include "parse/builtins.h"
#include "parse/expressions.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define PREFIX "__builtin_"

struct call {
  struct parser *p;
  const struct token *at;
  const struct type *result;
  GPtrArray *arguments; /* converted */
  struct expr *first;
};

static uint32_t float_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static struct expr *fold_builtin(struct parser *p, struct expr *call) {
  const struct expr *first = call->argument_count ? call->arguments[0] : NULL;
  if (!first || !is_number(first))
    return call;
  unsigned width_bits = type_width_bits(first->type);
  uint64_t bits = first->kind == EXPR_INTEGER
                      ? type_wrap(type_unsigned(first->type), first->integer)
                      : float_bits(first->real);
  uint64_t value;
  switch (call->builtin) {
  case BUILTIN_FABS:
    return expr_float(p, call->token, call->type, fabsf(first->real));
  case BUILTIN_ABS:
    value = first->integer < 0 ? -bits : bits;
    break;
  case BUILTIN_EXPECT:
  case BUILTIN_FLOAT_BITS:
    value = bits;
    break;
  case BUILTIN_CLZ:
    value = width_bits - (bits ? VALUE_BITS - __builtin_clzll(bits) : 0);
    break;
  case BUILTIN_CTZ:
    value = bits ? (unsigned)__builtin_ctzll(bits) : width_bits;
    break;
  case BUILTIN_POPCOUNT:
    value = __builtin_popcountll(bits);
    break;
  case BUILTIN_BSWAP:
    value = GUINT64_SWAP_LE_BE(bits) >> (VALUE_BITS - width_bits);
    break;
  default:
    return call;
  }
  return expr_integer(p, call->token, call->type, value);
}

struct expr *build_builtin(struct parser *p, const struct token *at, enum builtin builtin,
                           const struct type *type, struct expr *const *arguments, unsigned count) {
  struct expr *call = expr_new(p, EXPR_BUILTIN, at, type, NULL, NULL);
  call->builtin = builtin;
  call->has_side_effects =
      type->kind == TYPE_VOID || type->kind == TYPE_BOOL || builtin == BUILTIN_DISABLE_INTERRUPTS;
  attach_arguments(p, call, arguments, count);
  return fold_builtin(p, call);
}

static struct expr *unary_builtin(const struct call *c, enum builtin builtin, enum type_kind result,
                                  struct expr *argument) {
  return build_builtin(c->p, c->at, builtin, type_basic(result), &argument, 1);
}

static struct expr *with_constant(const struct call *c, struct expr *left, enum expr_kind operation,
                                  uint64_t right) {
  return build_binary(c->p, c->at, operation, left, expr_integer(c->p, c->at, left->type, right));
}

static struct expr *expand_delay(const struct call *c) {
  struct expr *cycles = expr_evaluate(c->p, c->first);
  if (cycles && cycles->kind == EXPR_INTEGER)
    return unary_builtin(c, BUILTIN_DELAY_CYCLES, TYPE_VOID, cycles);
  ERROR(c->p, c->first->token, "the number of cycles must be a constant");
  return expr_error(c->p, c->at);
}

static struct expr *expand_expect(const struct call *c) {
  struct expr *setup = NULL, *likely = c->arguments->pdata[1];
  if (is_number(likely))
    return build_builtin(c->p, c->at, BUILTIN_EXPECT, c->result,
                         (struct expr *[]){c->first, likely}, 2);
  struct expr *value = expr_save(c->p, c->first, &setup);
  return expr_sequence(c->p, expr_sequence(c->p, setup, likely), value);
}

static struct expr *expand_trap(const struct call *c) {
  return build_library_call(c->p, c->at, "abort", c->arguments);
}

static struct expr *expand_parity(const struct call *c) {
  return with_constant(c, unary_builtin(c, BUILTIN_POPCOUNT, TYPE_INT, c->first), EXPR_AND, 1);
}

static struct expr *expand_ffs(const struct call *c) {
  struct expr *setup = NULL, *value = expr_save(c->p, c->first, &setup);
  struct expr *if_set =
      with_constant(c, unary_builtin(c, BUILTIN_CTZ, TYPE_INT, value), EXPR_ADD, 1);
  return expr_sequence(c->p, setup,
                       build_conditional(c->p, c->at, value, if_set, expr_int(c->p, c->at, 0)));
}

/* Evaluates the arguments, and is the first. */
static struct expr *expand_first(const struct call *c) {
  struct expr *setup = NULL, *value = expr_save(c->p, c->first, &setup);
  for (unsigned i = 1; i < c->arguments->len; i++)
    setup = expr_sequence(c->p, setup, c->arguments->pdata[i]);
  return expr_sequence(c->p, setup, expr_convert(c->p, value, c->result));
}

/* What __builtin_object_size says if it does not know. */
static struct expr *expand_object_size(const struct call *c) {
  const struct expr *mode = c->arguments->pdata[1];
  return expr_integer(c->p, c->at, c->result,
                      is_number(mode) && mode->integer & 2 ? 0 : UINT64_MAX);
}

static struct expr *expand_infinity(const struct call *c) {
  return expr_float(c->p, c->at, c->result, INFINITY);
}

static struct expr *expand_nan(const struct call *c) {
  return expr_float(c->p, c->at, c->result, NAN);
}

/* The classes of a float are ranges of its magnitude's bits. */
static struct expr *test_magnitude(const struct call *c, enum expr_kind comparison, uint32_t from,
                                   uint32_t bound) {
  struct expr *bits = unary_builtin(c, BUILTIN_FLOAT_BITS, TYPE_UNSIGNED_LONG, c->first);
  struct expr *magnitude = with_constant(c, bits, EXPR_AND, INT32_MAX);
  return with_constant(c, with_constant(c, magnitude, EXPR_SUBTRACT, from), comparison,
                       bound - from);
}

static struct expr *expand_isnan(const struct call *c) {
  return test_magnitude(c, EXPR_GREATER, 0, float_bits(INFINITY));
}

static struct expr *expand_isinf(const struct call *c) {
  return test_magnitude(c, EXPR_EQUAL, 0, float_bits(INFINITY));
}

static struct expr *expand_isfinite(const struct call *c) {
  return test_magnitude(c, EXPR_LESS, 0, float_bits(INFINITY));
}

static struct expr *expand_isnormal(const struct call *c) {
  return test_magnitude(c, EXPR_LESS, float_bits(FLT_MIN), float_bits(INFINITY));
}

static struct expr *expand_signbit(const struct call *c) {
  struct expr *bits = unary_builtin(c, BUILTIN_FLOAT_BITS, TYPE_UNSIGNED_LONG, c->first);
  return with_constant(c, bits, EXPR_GREATER, INT32_MAX);
}

/* No comparison traps on a NaN here, so the quiet ones are the operators. */
static struct expr *expand_comparison(const struct call *c) {
  const char *name = c->at->name->text;
  enum expr_kind comparison = strstr(name, "less") ? EXPR_LESS : EXPR_GREATER;
  return build_binary(c->p, c->at, comparison + g_str_has_suffix(name, "equal"), c->first,
                      c->arguments->pdata[1]);
}

static struct expr *expand_ordering(const struct call *c) {
  struct parser *p = c->p;
  struct expr *setup = NULL, *a = expr_save(p, c->first, &setup),
              *b = expr_save(p, c->arguments->pdata[1], &setup);
  bool is_unordered = g_str_has_suffix(c->at->name->text, "unordered");
  struct expr *either =
      build_binary(p, c->at, EXPR_LOGICAL_OR, build_binary(p, c->at, EXPR_GREATER, a, b),
                   build_binary(p, c->at, is_unordered ? EXPR_LESS_EQUAL : EXPR_LESS, a, b));
  return expr_sequence(p, setup, is_unordered ? with_constant(c, either, EXPR_EQUAL, 0) : either);
}

/* A signature is as in library.c. With several, the name takes the suffixes none, l and ll, or for
 * a floating type none, f and l. */
struct known {
  const char *name, *signatures[3];
  enum builtin builtin;
  struct expr *(*expand)(const struct call *c);
};

static const struct known intrinsics[] = {
    {"__sadd", {"iii"}, .builtin = BUILTIN_SADD},
    {"__ssub", {"iii"}, .builtin = BUILTIN_SSUB},
    {"__lsadd", {"lll"}, .builtin = BUILTIN_LSADD},
    {"__lssub", {"lll"}, .builtin = BUILTIN_LSSUB},
    {"__sat16", {"il"}, .builtin = BUILTIN_SAT16},
    {"__smpy", {"iii"}, .builtin = BUILTIN_SMPY},
    {"__lsmpy", {"lii"}, .builtin = BUILTIN_LSMPY},
    {"__sabs", {"ii"}, .builtin = BUILTIN_SABS},
    {"__lsabs", {"ll"}, .builtin = BUILTIN_LSABS},
    {"__norm", {"ii"}, .builtin = BUILTIN_NORM},
    {"__lnorm", {"il"}, .builtin = BUILTIN_NORM},
    {"__disable_interrupts", {"I"}, .builtin = BUILTIN_DISABLE_INTERRUPTS},
    {"__enable_interrupts", {"v"}, .builtin = BUILTIN_ENABLE_INTERRUPTS},
    {"__restore_interrupts", {"vI"}, .builtin = BUILTIN_RESTORE_INTERRUPTS},
    {"__idle", {"v"}, .builtin = BUILTIN_IDLE},
    {"__delay_cycles", {"vL"}, .expand = expand_delay},
};

/* These follow __builtin_. */
static const struct known prefixed[] = {
    {"abs", {"ii"}, .builtin = BUILTIN_ABS},
    {"labs", {"ll"}, .builtin = BUILTIN_ABS},
    {"llabs", {"qq"}, .builtin = BUILTIN_ABS},
    {"fabs", {"dd", "ff", "ee"}, .builtin = BUILTIN_FABS},
    {"clz", {"iI", "iL", "iQ"}, .builtin = BUILTIN_CLZ},
    {"ctz", {"iI", "iL", "iQ"}, .builtin = BUILTIN_CTZ},
    {"clrsb", {"ii", "il", "iq"}, .builtin = BUILTIN_NORM},
    {"popcount", {"iI", "iL", "iQ"}, .builtin = BUILTIN_POPCOUNT},
    {"parity", {"iI", "iL", "iQ"}, .expand = expand_parity},
    {"ffs", {"ii", "il", "iq"}, .expand = expand_ffs},
    {"bswap16", {"II"}, .builtin = BUILTIN_BSWAP},
    {"bswap32", {"LL"}, .builtin = BUILTIN_BSWAP},
    {"bswap64", {"QQ"}, .builtin = BUILTIN_BSWAP},
    {"unreachable", {"v"}, .builtin = BUILTIN_UNREACHABLE},
    {"trap", {"v"}, .expand = expand_trap},
    {"expect", {"lll"}, .expand = expand_expect},
    {"expect_with_probability", {"llld"}, .expand = expand_expect},
    {"prefetch", {"vP."}, .expand = expand_first},
    {"assume_aligned", {"pPI."}, .expand = expand_first},
    {"object_size", {"IPi"}, .expand = expand_object_size},
    {"inf", {"d", "f", "e"}, .expand = expand_infinity},
    {"huge_val", {"d", "f", "e"}, .expand = expand_infinity},
    {"nan", {"dS", "fS", "eS"}, .expand = expand_nan},
    {"isnan", {"id", "if", "ie"}, .expand = expand_isnan},
    {"isinf", {"id", "if", "ie"}, .expand = expand_isinf},
    {"signbit", {"id", "if", "ie"}, .expand = expand_signbit},
    {"isfinite", {"id"}, .expand = expand_isfinite},
    {"isnormal", {"id"}, .expand = expand_isnormal},
    {"isless", {"idd"}, .expand = expand_comparison},
    {"islessequal", {"idd"}, .expand = expand_comparison},
    {"isgreater", {"idd"}, .expand = expand_comparison},
    {"isgreaterequal", {"idd"}, .expand = expand_comparison},
    {"islessgreater", {"idd"}, .expand = expand_ordering},
    {"isunordered", {"idd"}, .expand = expand_ordering},
};

struct match {
  const struct known *known;
  const char *signature;
};

static struct match find(const struct known *table, size_t count, const char *name) {
  static const char *const suffixes[2][3] = {{"", "l", "ll"}, {"", "f", "l"}};
  for (const struct known *known = table; known < table + count; known++) {
    if (!g_str_has_prefix(name, known->name))
      continue;
    bool is_floating = strchr(known->signatures[0], 'd');
    for (size_t i = 0; i < G_N_ELEMENTS(known->signatures) && known->signatures[i]; i++)
      if (!strcmp(name + strlen(known->name), suffixes[is_floating][i]))
        return (struct match){known, known->signatures[i]};
  }
  return (struct match){0};
}

static struct expr *parse_call(struct parser *p, const struct token *at, struct match match) {
  const struct type *type = type_of_signature(p, match.signature);
  g_autoptr(GPtrArray) arguments = parse_arguments(p);
  bool is_valid = convert_arguments(p, at, type, arguments);
  for (unsigned i = 0; i < arguments->len; i++)
    is_valid &= !is_error(arguments->pdata[i]);
  if (!is_valid)
    return expr_error(p, at);
  if (!match.known->expand)
    return build_builtin(p, at, match.known->builtin, type->base, (struct expr **)arguments->pdata,
                         arguments->len);
  return match.known->expand(
      &(struct call){p, at, type->base, arguments, arguments->len ? arguments->pdata[0] : NULL});
}

struct expr *parse_prefixed_builtin(struct parser *p, const struct token *at, const char *name) {
  struct match match = find(prefixed, G_N_ELEMENTS(prefixed), name);
  if (match.known)
    return parse_call(p, at, match);
  if (is_builtin_form(name))
    return parse_builtin_form(p, at, name);
  g_autoptr(GPtrArray) arguments = parse_arguments(p);
  if (library_signature(name))
    return build_library_call(p, at, name, arguments);
  ERROR(p, at, "'%s' is not supported", at->name->text);
  return expr_error(p, at);
}

bool parser_has_builtin(const char *name) {
  if (!g_str_has_prefix(name, PREFIX))
    return find(intrinsics, G_N_ELEMENTS(intrinsics), name).known;
  name += strlen(PREFIX);
  return find(prefixed, G_N_ELEMENTS(prefixed), name).known || is_builtin_form(name) ||
         library_signature(name);
}

/* Whether this is the library's abs or one of its like, whoever declared it. */
static bool is_expanded_library_function(struct parser *p, const struct symbol *declared) {
  if (declared->linkage != LINKAGE_EXTERNAL || !is_expanded_in_place(declared->name))
    return false;
  struct match match = find(prefixed, G_N_ELEMENTS(prefixed), declared->name);
  return types_are_compatible(declared->type, type_of_signature(p, match.signature));
}

/* A header may declare a builtin, but a program that has defined a function of that name means it.
 */
struct expr *parse_builtin(struct parser *p) {
  const char *name = p->token->name->text;
  const struct symbol *declared = symbol_named(p->token);
  if ((declared && (declared->is_defined || declared->kind != SYMBOL_FUNCTION)) ||
      peek_second(p)->kind != TOKEN_LEFT_PAREN)
    return NULL;
  if (declared && is_expanded_library_function(p, declared))
    return parse_prefixed_builtin(p, take_token(p), name);
  if (g_str_has_prefix(name, PREFIX) && (!declared || parser_has_builtin(name)))
    return parse_prefixed_builtin(p, take_token(p), name + strlen(PREFIX));
  struct match match = find(intrinsics, G_N_ELEMENTS(intrinsics), name);
  return match.known ? parse_call(p, take_token(p), match) : NULL;
}
