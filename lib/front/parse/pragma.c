/* The pragmas that the parser obeys. TI's each name a symbol, and may come before or after it.
 * ARM's and GCC's set a default for the definitions that follow. */
#include "parse/declarations.h"

#include <string.h>

enum { MAX_UNROLL = 256, MAX_PRAGMA_NESTING = 64 };

/* Each pragma's words end in TOKEN_END, which these never pass. */
struct words {
  struct parser *p;
  const struct token *at;
};

static bool take(struct words *w, enum token_kind kind) {
  return w->at->kind == kind && w->at++;
}

static bool take_word(struct words *w, const char *spelling) {
  return token_is(w->at, spelling) && w->at++;
}

static const char *take_string(struct words *w) {
  if (!take(w, TOKEN_STRING))
    return NULL;
  const char *quote = strchr(w->at[-1].text, '"');
  return arena_strndup(w->p->arena, quote + 1, w->at[-1].text + w->at[-1].length - quote - 2);
}

/* Returns -1 if no number is next. It may be in parentheses, as a macro's often is. */
static int64_t take_number(struct words *w) {
  unsigned depth = 0;
  while (take(w, TOKEN_LEFT_PAREN))
    depth++;
  if (!take(w, TOKEN_NUMBER))
    return -1;
  uint64_t value = literal_integer(w->p->context, w->at - 1).value;
  while (depth && take(w, TOKEN_RIGHT_PAREN))
    depth--;
  return depth ? -1 : (int64_t)MIN(value, INT32_MAX);
}

static bool read_section(struct words *w, struct attributes *attributes) {
  attributes->section = take(w, TOKEN_COMMA) ? take_string(w) : NULL;
  return attributes->section && check_section_name(w->p, w->at - 1, attributes->section);
}

static bool read_alignment(struct words *w, struct attributes *attributes) {
  int64_t words = take(w, TOKEN_COMMA) ? take_number(w) : -1;
  return words >= 0 && (attributes->align_words = checked_alignment(w->p, w->at - 1, words));
}

static const struct symbol_pragma {
  const char *name;
  unsigned flags;
  bool (*read_more)(struct words *w, struct attributes *attributes);
  const char *more;
} symbol_pragmas[] = {
    {"CODE_SECTION", 0, read_section, ", \"section\""},
    {"DATA_SECTION", 0, read_section, ", \"section\""},
    {"DATA_ALIGN", 0, read_alignment, ", words"},
    {"FUNC_EXT_CALLED", .flags = ATTRIBUTE_USED},
    {"FUNC_ALWAYS_INLINE", .flags = ATTRIBUTE_ALWAYS_INLINE},
    {"FUNC_CANNOT_INLINE", .flags = ATTRIBUTE_NOINLINE},
    {"FUNC_NEVER_RETURNS", .flags = ATTRIBUTE_NORETURN},
    {"INTERRUPT", .flags = ATTRIBUTE_INTERRUPT},
    {"NOINIT", .flags = ATTRIBUTE_NOINIT},
    {"RETAIN", .flags = ATTRIBUTE_USED},
    {"WEAK", .flags = ATTRIBUTE_WEAK},
    {"weak", .flags = ATTRIBUTE_WEAK},
};

static bool is_finished(struct words *w) {
  take(w, TOKEN_SEMICOLON);
  return w->at->kind == TOKEN_END;
}

static void obey_symbol_pragma(struct words *w, const struct symbol_pragma *pragma) {
  struct parser *p = w->p;
  bool has_parentheses = take(w, TOKEN_LEFT_PAREN);
  struct attributes attributes = {.flags = pragma->flags, .at = w->at};
  if (!take(w, TOKEN_NAME) || (pragma->read_more && !pragma->read_more(w, &attributes)) ||
      (has_parentheses && !take(w, TOKEN_RIGHT_PAREN)) || !is_finished(w)) {
    WARN(p, WARN_PRAGMAS, w->at, "this is ignored: expected #pragma %s(name%s)", pragma->name,
         pragma->more ? pragma->more : "");
    return;
  }
  struct name *name = attributes.at->name;
  struct symbol *local = symbol_named(attributes.at);
  if (local && local->owner && is_in_current_scope(p, name->ordinary)) {
    attributes_apply(p, local, &attributes);
    return;
  }
  if (!name->from_pragmas) {
    name->from_pragmas = ARENA_NEW(p->arena, struct attributes);
    g_ptr_array_add(p->pragma_names, name);
  }
  attributes_merge(name->from_pragmas, &attributes);
}

/* section rwdata="a", rodata="b". A kind with no name, or no kind at all, restores the default. */
static bool obey_section(struct words *w) {
  struct defaults defaults = w->p->defaults;
  if (w->at->kind == TOKEN_END)
    defaults = (struct defaults){.goal = defaults.goal};
  for (; !is_finished(w); take(w, TOKEN_COMMA)) {
    const char **section = take_word(w, "rwdata")   ? &defaults.rwdata_section
                           : take_word(w, "rodata") ? &defaults.rodata_section
                           : take_word(w, "zidata") ? &defaults.zidata_section
                           : take_word(w, "code")   ? &defaults.code_section
                                                    : NULL;
    const char *name = take(w, TOKEN_ASSIGN) ? take_string(w) : "";
    if (!section || !name || (*name && !check_section_name(w->p, w->at - 1, name)))
      return false;
    *section = *name ? name : NULL;
  }
  w->p->defaults = defaults;
  return true;
}

static bool obey_goal(struct words *w) {
  w->p->defaults.goal = goal_named(w->at[-1].name->text);
  return true;
}

static bool obey_optimize(struct words *w) {
  take(w, TOKEN_LEFT_PAREN);
  const char *text = take_string(w);
  if (!text || !goal_named(text))
    return false;
  w->p->defaults.goal = goal_named(text);
  return true;
}

static bool obey_reset(struct words *w) {
  w->p->defaults.goal = 0;
  return true;
}

static bool obey_push(struct words *w) {
  g_array_append_val(w->p->saved_defaults, w->p->defaults);
  return true;
}

static bool obey_pop(struct words *w) {
  GArray *saved = w->p->saved_defaults;
  if (!saved->len)
    return false;
  w->p->defaults = g_array_index(saved, struct defaults, saved->len - 1);
  g_array_set_size(saved, saved->len - 1);
  return true;
}

static bool obey_unroll(struct words *w) {
  int64_t count = take_number(w);
  if (count < 0 || count > MAX_UNROLL)
    return false;
  w->p->unroll = MAX(count, 1);
  return true;
}

static int64_t take_sum(struct words *w, unsigned depth);

/* Each of these returns -1 if it finds no such number. */
static int64_t take_constant(struct words *w) {
  const struct symbol *symbol = symbol_named(w->at);
  if (!symbol || symbol->kind != SYMBOL_ENUM_CONSTANT)
    return take_number(w);
  w->at++;
  return CLAMP(symbol->number, -1, INT32_MAX);
}

static int64_t take_product(struct words *w, unsigned depth) {
  int64_t product = 1;
  for (bool divides = false;; divides = w->at[-1].kind == TOKEN_SLASH) {
    bool is_nested = depth < MAX_PRAGMA_NESTING && take(w, TOKEN_LEFT_PAREN);
    int64_t factor = is_nested ? take_sum(w, depth + 1) : take_constant(w);
    if (factor < divides || (is_nested && !take(w, TOKEN_RIGHT_PAREN)))
      return -1;
    product = MIN(divides ? product / factor : product * factor, INT32_MAX);
    if (!take(w, TOKEN_STAR) && !take(w, TOKEN_SLASH))
      return product;
  }
}

static int64_t take_sum(struct words *w, unsigned depth) {
  int64_t sum = take_product(w, depth);
  while (sum >= 0 && (take(w, TOKEN_PLUS) || take(w, TOKEN_MINUS))) {
    int sign = w->at[-1].kind == TOKEN_PLUS ? 1 : -1;
    int64_t term = take_product(w, depth);
    sum = term < 0 ? -1 : CLAMP(sum + sign * term, -1, INT32_MAX);
  }
  return sum;
}

/* Any of its numbers may be left out. Only the second one means anything here. */
static bool obey_must_iterate(struct words *w) {
  if (!take(w, TOKEN_LEFT_PAREN))
    return false;
  for (unsigned index = 0;; index++) {
    bool is_left_out = w->at->kind == TOKEN_COMMA || w->at->kind == TOKEN_RIGHT_PAREN;
    int64_t number = is_left_out ? 0 : take_sum(w, 0);
    if (number < 0)
      return false;
    if (index == 1 && number < INT32_MAX)
      w->p->most_iterations = number;
    if (!take(w, TOKEN_COMMA))
      return take(w, TOKEN_RIGHT_PAREN);
  }
}

static const struct {
  const char *name;
  bool (*obey)(struct words *w); /* NULL: accepted, and means nothing here */
  const char *expected;
} other_pragmas[] = {
    {"section", obey_section,
     "a list such as rwdata=\"a\", rodata=\"b\", zidata=\"c\", code=\"d\""},
    {"Otime", .obey = obey_goal},
    {"Ospace", .obey = obey_goal},
    {"optimize", obey_optimize, "(\"Otime\") or (\"Ospace\")"},
    {"reset_options", .obey = obey_reset},
    {"push", .obey = obey_push},
    {"push_options", .obey = obey_push},
    {"pop", obey_pop, "a push before it"},
    {"pop_options", obey_pop, "a push before it"},
    {"UNROLL", obey_unroll, "a count up to 256"},
    {"unroll", obey_unroll, "a count up to 256"},
    {.name = "diagnostic"}, /* the preprocessor has seen to it */
    {.name = "STDC"},
    {.name = "pack"},
    {"MUST_ITERATE", obey_must_iterate, "(LEAST, MOST, MULTIPLE), made of constants and + - * /"},
};

void obey_pragma(struct parser *p, const struct token *words) {
  struct words w = {p, words};
  if (!take_word(&w, "GCC") && !take_word(&w, "clang"))
    take_word(&w, "arm");
  for (size_t i = 0; i < G_N_ELEMENTS(symbol_pragmas); i++) {
    if (take_word(&w, symbol_pragmas[i].name)) {
      obey_symbol_pragma(&w, &symbol_pragmas[i]);
      return;
    }
  }
  for (size_t i = 0; i < G_N_ELEMENTS(other_pragmas); i++) {
    if (!take_word(&w, other_pragmas[i].name))
      continue;
    if (other_pragmas[i].obey && !other_pragmas[i].obey(&w))
      WARN(p, WARN_PRAGMAS, w.at, "#pragma %s is ignored: expected %s", other_pragmas[i].name,
           other_pragmas[i].expected);
    return;
  }
  WARN(p, WARN_UNKNOWN_PRAGMAS, w.at, "the unknown pragma '%.*s' is ignored", SPELLING(w.at));
}
