/* Names and tokens. Names are interned, so that macro and scope look-ups are one pointer away. */
#include "context.h"

#include <string.h>

static guint hash_name(gconstpointer key) {
  const struct name *name = key;
  guint hash = 0;
  for (size_t i = 0; i < name->length; i++)
    hash = hash * 131 + (unsigned char)name->text[i];
  return hash;
}

static gboolean names_equal(gconstpointer a, gconstpointer b) {
  const struct name *left = a, *right = b;
  return left->length == right->length && !memcmp(left->text, right->text, left->length);
}

struct name *name_intern(struct context *context, const char *text, size_t length) {
  struct name *name = g_hash_table_lookup(context->names, &(struct name){.text = text, length});
  if (name)
    return name;
  name = ARENA_NEW(context->arena, struct name);
  name->text = arena_strndup(context->arena, text, length);
  name->length = length;
  name->keyword = TOKEN_NAME;
  g_hash_table_add(context->names, name);
  return name;
}

struct name *name_of(struct context *context, const char *text) {
  return name_intern(context, text, strlen(text));
}

const char *ast_assembler_name(struct arena *arena, const char *name) {
  g_autoptr(GString) text = g_string_new("_");
  for (; *name; name = g_utf8_next_char(name)) {
    if (g_utf8_get_char(name) <= ASCII_MAX)
      g_string_append_c(text, *name);
    else
      g_string_append_printf(text, "$%X$", g_utf8_get_char(name));
  }
  return arena_strdup(arena, text->str);
}

bool context_is_c89(const struct context *context) {
  return context->options->c89 || context->options->legacy;
}

static void declare_keywords(struct context *context) {
#define KEYWORD(kind, text) name_of(context, text)->keyword = TOKEN_##kind;
#define SYNONYM KEYWORD
#include "tokens.def"
  if (context_is_c89(context))
    name_of(context, "restrict")->keyword = TOKEN_NAME;
}

struct context context_make(struct arena *arena, const struct front_options *options,
                            struct diagnostics *diag) {
  struct warning_levels levels = warning_defaults(options->legacy);
  for (const char *const *option = options->warnings; option && *option; option++)
    warning_apply(&levels, *option);
  struct context context = {.arena = arena,
                            .options = options,
                            .diag = diag,
                            .names = arena_table(arena, hash_name, names_equal),
                            .warnings = arena_copy(arena, &levels, sizeof levels)};
  declare_keywords(&context);
  return context;
}

const char *token_kind_spelling(enum token_kind kind) {
  static const char *const spellings[TOKEN_KIND_COUNT] = {
#define PUNCTUATOR(kind, text) [TOKEN_##kind] = (text),
#define KEYWORD PUNCTUATOR
#include "tokens.def"
  };
  return spellings[kind];
}

bool token_is(const struct token *token, const char *spelling) {
  return token->length == strlen(spelling) && !memcmp(token->text, spelling, token->length);
}

const struct token *token_root(const struct token *token) {
  return token->expansion ? token->expansion->root : token;
}

struct location token_location(const struct token *token) {
  token = token_root(token);
  return (struct location){token->line->file, token->line->number, token->column,
                           token->line->text};
}
