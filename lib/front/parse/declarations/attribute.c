/* GNU attributes. One that is unknown gets a warning. One that we know to change a program's
 * meaning, and do not implement, is an error. */
#include "parse/declarations.h"
#include "parse/expressions.h"

#include <string.h>

enum { MAX_ALIGN_WORDS = 0x4000, GOALS = ATTRIBUTE_TIME | ATTRIBUTE_SPACE };

unsigned checked_alignment(struct parser *p, const struct token *at, int64_t words) {
  if (words > 0 && words <= MAX_ALIGN_WORDS && !(words & (words - 1)))
    return words;
  ERROR(p, at, "an alignment must be a power of two, up to %d words", MAX_ALIGN_WORDS);
  return 0;
}

bool check_section_name(struct parser *p, const struct token *at, const char *name) {
  bool is_valid = *name;
  for (; *name; name++)
    is_valid &= g_ascii_isgraph(*name) && !strchr("\"\\;,", *name);
  if (!is_valid)
    ERROR(p, at, "a section's name is printable ASCII with no blank, quote, comma or semicolon");
  return is_valid;
}

unsigned goal_named(const char *text) {
  static const char *const time[] = {"time", "2", "3", "4", "fast", NULL};
  static const char *const space[] = {"space", "s", "z", NULL};
  text += *text == '-';
  text += *text == 'O';
  return g_strv_contains(time, text)    ? ATTRIBUTE_TIME
         : g_strv_contains(space, text) ? ATTRIBUTE_SPACE
                                        : 0;
}

static void read_aligned(struct parser *p, struct attributes *attributes) {
  const struct expr *words = parse_integer_constant(p, "an alignment");
  unsigned checked = words ? checked_alignment(p, words->token, words->integer) : 0;
  attributes->align_words = MAX(attributes->align_words, checked);
}

static void read_section(struct parser *p, struct attributes *attributes) {
  const struct token *at = p->token;
  const char *name = parse_text(p);
  if (check_section_name(p, at, name))
    attributes->section = name;
}

static void read_alias(struct parser *p, struct attributes *attributes) {
  attributes->alias = parse_text(p);
}

static void read_optimize(struct parser *p, struct attributes *attributes) {
  const struct token *at = p->token;
  unsigned goal = at->kind == TOKEN_STRING ? goal_named(parse_text(p)) : 0;
  if (goal)
    attributes_merge(attributes, &(struct attributes){.flags = goal});
  else
    WARN(p, WARN_ATTRIBUTES, at, "'optimize' is ignored: it takes \"Otime\" or \"Ospace\"");
}

static void read_format(struct parser *p, struct attributes *attributes) {
  const struct token *style = expect_name(p, "printf or scanf");
  expect_token(p, TOKEN_COMMA);
  const struct expr *index = parse_integer_constant(p, "the place of the format");
  if (!style || !index)
    return;
  attributes->format = strstr(style->name->text, "printf")  ? FORMAT_PRINTF
                       : strstr(style->name->text, "scanf") ? FORMAT_SCANF
                                                            : FORMAT_NONE;
  attributes->format_index = index->integer;
}

static const struct known {
  const char *name;
  unsigned flags;
  void (*read_arguments)(struct parser *p, struct attributes *attributes);
} known_attributes[] = {
    {"aligned", 0, read_aligned},
    {"section", 0, read_section},
    {"alias", 0, read_alias},
    {"optimize", 0, read_optimize},
    {"format", 0, read_format},
    {"noinline", ATTRIBUTE_NOINLINE, NULL},
    {"noipa", ATTRIBUTE_NOINLINE, NULL},
    {"always_inline", ATTRIBUTE_ALWAYS_INLINE, NULL},
    {"gnu_inline", ATTRIBUTE_GNU_INLINE, NULL},
    {"noreturn", ATTRIBUTE_NORETURN, NULL},
    {"returns_twice", ATTRIBUTE_RETURNS_TWICE, NULL},
    {"weak", ATTRIBUTE_WEAK, NULL},
    {"used", ATTRIBUTE_USED, NULL},
    {"retain", ATTRIBUTE_USED, NULL},
    {"externally_visible", ATTRIBUTE_USED, NULL},
    {"unused", ATTRIBUTE_UNUSED, NULL},
    {"interrupt", ATTRIBUTE_INTERRUPT, NULL},
    {"reentrant", ATTRIBUTE_REENTRANT, NULL},
    {"static_frame", ATTRIBUTE_STATIC_FRAME, NULL},
    {"const", ATTRIBUTE_CONST, NULL},
    {"pure", ATTRIBUTE_PURE, NULL},
    {"cold", ATTRIBUTE_COLD, NULL},
    {"noinit", ATTRIBUTE_NOINIT, NULL},
    {"packed", ATTRIBUTE_PACKED, NULL},
    {"deprecated", ATTRIBUTE_DEPRECATED, NULL},
    {"warn_unused_result", ATTRIBUTE_USE_RESULT, NULL},
};

/* Hints, and what is so here anyway. */
static const char *const harmless[] = {"access",     "alloc_align", "alloc_size",
                                       "artificial", "fallthrough", "flatten",
                                       "format_arg", "hot",         "leaf",
                                       "malloc",     "may_alias",   "no_instrument_function",
                                       "noclone",    "nocommon",    "nonnull",
                                       "nonstring",  "nothrow",     "returns_nonnull",
                                       "sentinel",   "visibility",  NULL};

static const char *const unsupported[] = {
    "cleanup",     "constructor", "destructor",           "mode", "naked", "transparent_union",
    "vector_size", "weakref",     "scalar_storage_order", NULL};

/* __name__ is name. */
static char *plain_name(const char *name) {
  size_t length = strlen(name);
  bool is_wrapped = length > 4 && g_str_has_prefix(name, "__") && g_str_has_suffix(name, "__");
  return is_wrapped ? g_strndup(name + 2, length - 4) : g_strdup(name);
}

static const struct known *find_known(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(known_attributes); i++)
    if (!strcmp(name, known_attributes[i].name))
      return &known_attributes[i];
  return NULL;
}

bool parser_has_attribute(const char *name) {
  g_autofree char *plain = plain_name(name);
  return find_known(plain) || g_strv_contains(harmless, plain);
}

static void parse_attribute(struct parser *p, struct attributes *attributes) {
  if (p->token->kind != TOKEN_NAME && p->token->kind < TOKEN_TYPEDEF)
    return;
  const struct token *at = attributes->at = take_token(p);
  g_autofree char *name = plain_name(at->name->text);
  const struct known *known = find_known(name);
  if (known)
    attributes->flags |= known->flags;
  else if (g_strv_contains(unsupported, name))
    ERROR(p, at, "the attribute '%s' is not supported", name);
  else if (!g_strv_contains(harmless, name))
    WARN(p, WARN_ATTRIBUTES, at, "the unknown attribute '%s' is ignored", name);

  int depth = p->paren_depth;
  if (!accept_token(p, TOKEN_LEFT_PAREN))
    return;
  if (known && known->read_arguments && is_before(p, TOKEN_RIGHT_PAREN))
    known->read_arguments(p, attributes);
  while (p->paren_depth > depth && is_before(p, TOKEN_SEMICOLON))
    take_token(p);
}

void parse_attributes(struct parser *p, struct attributes *attributes) {
  while (accept_token(p, TOKEN_ATTRIBUTE)) {
    expect_token(p, TOKEN_LEFT_PAREN);
    expect_token(p, TOKEN_LEFT_PAREN);
    do
      parse_attribute(p, attributes);
    while (accept_token(p, TOKEN_COMMA));
    expect_token(p, TOKEN_RIGHT_PAREN);
    expect_token(p, TOKEN_RIGHT_PAREN);
  }
}

void skip_attributes(struct parser *p) {
  parse_attributes(p, &(struct attributes){0});
}

void attributes_merge(struct attributes *into, const struct attributes *more) {
  if (more->flags & GOALS)
    into->flags &= ~GOALS;
  into->flags |= more->flags;
  into->align_words = MAX(into->align_words, more->align_words);
  into->section = more->section ? more->section : into->section;
  into->alias = more->alias ? more->alias : into->alias;
  into->at = more->at ? more->at : into->at;
  if (more->format) {
    into->format = more->format;
    into->format_index = more->format_index;
  }
}

static void check_applicable(struct parser *p, const struct symbol *symbol,
                             const struct attributes *attributes) {
  enum { FOR_FUNCTIONS = ATTRIBUTE_INLINE | ATTRIBUTE_INTERRUPT | GOALS };
  const struct token *at = attributes->at ? attributes->at : entity_of(symbol)->token;
  const char *section = entity_of(symbol)->attributes.section;
  if (section && attributes->section && strcmp(section, attributes->section) != 0)
    ERROR(p, at, "'%s' is already in the section '%s'", symbol->name, section);
  if (symbol->kind == SYMBOL_VARIABLE && attributes->flags & FOR_FUNCTIONS &&
      !type_is_function_pointer(symbol->type) && symbol->type->kind != TYPE_ARRAY)
    WARN(p, WARN_ATTRIBUTES, at, "this is ignored, since '%s' is no function", symbol->name);
  if (symbol->storage != STORAGE_AUTOMATIC)
    return;
  if (attributes->section || attributes->alias || attributes->flags & ATTRIBUTE_NOINIT)
    ERROR(p, at, "'%s' is on the stack, so it cannot have this attribute", symbol->name);
}

void attributes_apply(struct parser *p, struct symbol *symbol,
                      const struct attributes *attributes) {
  if (symbol->name)
    check_applicable(p, symbol, attributes);
  struct attributes *all = &entity_of(symbol)->attributes;
  attributes_merge(all, attributes);
  symbol->attributes = all->flags;
  symbol->align_words = all->align_words;
  if (all->section)
    symbol->section = all->section;
  else if (all->flags & ATTRIBUTE_NOINIT)
    symbol->section = ".noinit";
}
