/* Macros whose values are worked out at each use, and operators that look like macros. */
#include "preprocess.h"

static void become_number(struct preprocessor *pp, struct token *token, unsigned value) {
  lex_spelling(pp->context, arena_printf(pp->context->arena, "%u", value), token);
}

static void become_string(struct preprocessor *pp, struct token *token, const char *value) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_quoted(text, value);
  spend_tokens(pp, token, text->len / BYTES_PER_TOKEN);
  lex_spelling(pp->context, arena_strdup(pp->context->arena, text->str), token);
}

static void compute_file(struct preprocessor *pp, struct token *token) {
  become_string(pp, token, token_root(token)->line->file);
}

static void compute_base_file(struct preprocessor *pp, struct token *token) {
  become_string(pp, token, pp->base_file);
}

static void compute_line(struct preprocessor *pp, struct token *token) {
  become_number(pp, token, token_root(token)->line->number);
}

static void compute_counter(struct preprocessor *pp, struct token *token) {
  become_number(pp, token, pp->counter++);
}

static void compute_include_level(struct preprocessor *pp, struct token *token) {
  become_number(pp, token, pp->file->depth);
}

/* SOURCE_DATE_EPOCH makes __DATE__ and __TIME__ repeatable (reproducible-builds.org). */
static GDateTime *build_time(struct preprocessor *pp) {
  if (pp->build_time)
    return pp->build_time;
  const char *epoch = g_getenv("SOURCE_DATE_EPOCH");
  GDateTime *time = epoch ? g_date_time_new_from_unix_utc(g_ascii_strtoll(epoch, NULL, 10)) : NULL;
  return pp->build_time = arena_own(pp->context->arena, time ? time : g_date_time_new_now_local(),
                                    (GDestroyNotify)g_date_time_unref);
}

static void compute_date(struct preprocessor *pp, struct token *token) {
  static const char months[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                   "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  int year, month, day;
  g_date_time_get_ymd(build_time(pp), &year, &month, &day);
  g_autofree char *text = g_strdup_printf("%s %2d %d", months[month - 1], day, year);
  become_string(pp, token, text);
}

static void compute_time(struct preprocessor *pp, struct token *token) {
  g_autofree char *text = g_date_time_format(build_time(pp), "%T");
  become_string(pp, token, text);
}

/* The unexpanded tokens between the parentheses after `name`. */
static GArray *read_operand(struct preprocessor *pp, const struct token *name) {
  GArray *operand = token_list_new();
  if (!read_left_paren(pp) || read_argument(pp, operand, true) != TOKEN_RIGHT_PAREN)
    report_error(pp->context, name, "'%s' needs an operand in parentheses", name->name->text);
  return operand;
}

static void compute_has_include(struct preprocessor *pp, struct token *token) {
  g_autoptr(GArray) operand = read_operand(pp, token);
  bool is_macro = operand->len && token_at(operand, 0)->kind == TOKEN_NAME;
  g_autoptr(GArray) header = is_macro ? expand_list(pp, operand) : g_array_ref(operand);
  become_number(pp, token, include_exists(pp, header, token));
}

static void compute_has_feature(struct preprocessor *pp, struct token *token) {
  bool (*has)(const char *) =
      token_is(token, "__has_builtin") ? pp->features.has_builtin : pp->features.has_attribute;
  g_autoptr(GArray) operand = read_operand(pp, token);
  const struct token *name = operand->len == 1 ? token_at(operand, 0) : NULL;
  become_number(pp, token, name && name->kind == TOKEN_NAME && has(name->name->text));
}

/* _Pragma("...") (C11 6.10.9) */
static void compute_pragma(struct preprocessor *pp, struct token *token) {
  g_autoptr(GArray) operand = read_operand(pp, token);
  g_autoptr(GArray) string = expand_list(pp, operand);
  g_autoptr(GArray) words = token_list_new();
  const char *text = "";
  if (string->len == 1 && token_at(string, 0)->kind == TOKEN_STRING)
    text = destringize(pp, token_at(string, 0));
  else
    report_error(pp->context, token, "_Pragma takes one string literal");
  for (struct token word = *token; *text; text += word.length) {
    word.follows_space = g_ascii_isspace(*text);
    while (g_ascii_isspace(*text))
      text++;
    lex_spelling(pp->context, text, &word);
    if (word.kind != TOKEN_END)
      g_array_append_val(words, word);
  }
  make_pragma(pp, token, words);
}

void define_computed_macros(struct preprocessor *pp) {
  static const struct {
    const char *name;
    void (*compute)(struct preprocessor *pp, struct token *token);
  } macros[] = {
      {"__FILE__", compute_file},
      {"__BASE_FILE__", compute_base_file},
      {"__LINE__", compute_line},
      {"__COUNTER__", compute_counter},
      {"__INCLUDE_LEVEL__", compute_include_level},
      {"__DATE__", compute_date},
      {"__TIME__", compute_time},
      {"__has_include", compute_has_include},
      {"__has_attribute", compute_has_feature},
      {"__has_builtin", compute_has_feature},
      {"_Pragma", compute_pragma},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(macros); i++) {
    struct macro *macro = ARENA_NEW(pp->context->arena, struct macro);
    macro->compute = macros[i].compute;
    name_of(pp->context, macros[i].name)->macro = macro;
  }
}
