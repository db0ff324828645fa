/* $symlen and its like. Substitution replaces a call by its result, a decimal number.
 *
 * An argument is a string in either kind of quotes, a substitution symbol, which stands for its
 * text, or any other text, which stands for itself. */
#include "source.h"
#include "substitution.h"
#include "values.h"

enum { MAX_ARGUMENTS = 2 };

struct call {
  struct assembler *as;
  char *written[MAX_ARGUMENTS]; /* as in the source, without quotes */
  char *texts[MAX_ARGUMENTS];
};

static int32_t length_of(const struct call *call) {
  return (int32_t)strlen(call->texts[0]);
}

static int32_t compare(const struct call *call) {
  int order = strcmp(call->texts[0], call->texts[1]);
  return (order > 0) - (order < 0);
}

static int32_t position(const struct call *call, const char *found) {
  return found && *found ? (int32_t)(found - call->texts[0]) + 1 : 0;
}

static int32_t first_position(const struct call *call) {
  return position(call, strchr(call->texts[0], *call->texts[1]));
}

static int32_t last_position(const struct call *call) {
  return position(call, strrchr(call->texts[0], *call->texts[1]));
}

static int32_t is_defined(const struct call *call) {
  const struct symbol *symbol = as_find_symbol(call->as, span_of(call->texts[0]));
  return symbol && symbol->pass == call->as->pass.number;
}

/* $ismember(item, list) moves the first item of the list to `item`; 0 if there was none. */
static int32_t take_member(const struct call *call) {
  const char *list = call->texts[1];
  size_t length = strcspn(list, ",");
  g_autofree char *item = g_strstrip(g_strndup(list, length));
  if (*list) {
    as_assign(call->as, span_of(call->written[0]), item);
    as_assign(call->as, span_of(call->written[1]), list + length + (list[length] == ','));
  }
  return *list != '\0';
}

static int32_t constant_kind(const struct call *call) {
  enum { NONE, BINARY, OCTAL, HEXADECIMAL, CHARACTER, DECIMAL };
  static const int32_t kinds[] = {[2] = BINARY, [8] = OCTAL, [10] = DECIMAL, [16] = HEXADECIMAL};
  const char *text = call->texts[0], *end = *text == '\'' ? as_quote_end(text) : NULL;
  uint64_t number;
  return end && !*end ? CHARACTER : kinds[as_parse_number(span_of(text + (*text == '-')), &number)];
}

static int32_t is_name(const struct call *call) {
  return *call->texts[0] && !call->texts[0][as_name_at(call->texts[0]).length];
}

static int32_t is_register(const struct call *call) {
  return as_is_register_name(span_of(call->texts[0]));
}

static const struct function {
  const char *name;
  unsigned argument_count;
  int32_t (*evaluate)(const struct call *call);
} functions[] = {
    {"$symlen", 1, length_of},     {"$symcmp", 2, compare},     {"$firstch", 2, first_position},
    {"$lastch", 2, last_position}, {"$isdefed", 1, is_defined}, {"$ismember", 2, take_member},
    {"$iscons", 1, constant_kind}, {"$isname", 1, is_name},     {"$isreg", 1, is_register},
};

static void scan_argument(struct call *call, unsigned index) {
  struct assembler *as = call->as;
  bool is_string = as_peek(as) == '"';
  char *text = call->written[index] = as_scan_text(as, ",)");
  const struct substitution *substitution =
      is_string ? NULL : as_find_substitution(as, span_of(text));
  if (index && *text == '\'' && strlen(text) >= 2)
    call->texts[index] = g_strndup(text + 1, strlen(text) - 2);
  else
    call->texts[index] = g_strdup(substitution ? substitution->text : text);
  as_spend(as, 0, strlen(call->texts[index]));
}

static int32_t evaluate(struct assembler *as, const struct function *function) {
  struct call call = {.as = as};
  for (unsigned i = 0; i < function->argument_count; i++) {
    as_expect(as, i ? ',' : '(');
    scan_argument(&call, i);
  }
  as_expect(as, ')');
  int32_t result = function->evaluate(&call);
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++) {
    g_free(call.written[i]);
    g_free(call.texts[i]);
  }
  return result;
}

const char *as_call_string_function(struct assembler *as, struct span name, int32_t *result) {
  for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
    if (as_span_is(name, functions[i].name)) {
      const char *outer_at = as->at;
      as->at = name.start + name.length;
      *result = evaluate(as, &functions[i]);
      const char *end = as->at;
      as->at = outer_at;
      return end;
    }
  }
  return NULL;
}
