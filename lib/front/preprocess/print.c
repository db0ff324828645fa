/* Tokens back to text, for -E and -dM. The text reads back as the same tokens on the same lines. */
#include "preprocess.h"

#include <string.h>

enum { MAX_BLANK_LINES = 8 };

void append_spellings(GString *out, const struct token *tokens, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    if (i && tokens[i].follows_space)
      g_string_append_c(out, ' ');
    g_string_append_len(out, tokens[i].text, tokens[i].length);
  }
}

void append_quoted(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (; *text; text++) {
    if (*text == '"' || *text == '\\')
      g_string_append_c(out, '\\');
    g_string_append_c(out, *text == '\n' ? ' ' : *text);
  }
  g_string_append_c(out, '"');
}

struct printer {
  struct context *context;
  GString *out;
  const char *file;
  unsigned line;
  struct token last; /* on this line of output; TOKEN_END if none */
};

static void end_line(struct printer *printer) {
  if (printer->last.kind == TOKEN_END)
    return;
  g_string_append_c(printer->out, '\n');
  printer->line++;
  printer->last.kind = TOKEN_END;
}

static void move_to(struct printer *printer, const struct line *line) {
  bool is_same_file = printer->file == line->file;
  if (is_same_file && printer->line == line->number)
    return;
  end_line(printer);
  if (printer->context->options->no_line_markers) {
    /* Blank lines are there only to keep the count. */
  } else if (is_same_file && line->number - printer->line <= MAX_BLANK_LINES) {
    for (unsigned i = printer->line; i < line->number; i++)
      g_string_append_c(printer->out, '\n');
  } else {
    g_string_append_printf(printer->out, "# %u ", line->number);
    append_quoted(printer->out, line->file);
    g_string_append(printer->out, line->is_system ? " 3\n" : "\n");
  }
  printer->file = line->file;
  printer->line = line->number;
}

/* Whether two tokens that macros brought together would read as something else. */
static bool would_merge(struct context *context, const struct token *left,
                        const struct token *right) {
  if (left->text + left->length == right->text)
    return false;
  if ((left->kind == TOKEN_SLASH && strchr("/*", *right->text)) ||
      (left->kind == TOKEN_DOT && *right->text == '.'))
    return true;
  g_autofree char *text = g_strdup_printf("%.*s%.*s", SPELLING(left), SPELLING(right));
  struct token first;
  lex_spelling(context, text, &first);
  return first.length != left->length;
}

static void print_pragma(struct printer *printer, const struct token *pragma) {
  unsigned count = 0;
  while (pragma->words[count].kind != TOKEN_END)
    count++;
  end_line(printer);
  move_to(printer, token_root(pragma)->line);
  g_string_append(printer->out, "#pragma ");
  append_spellings(printer->out, pragma->words, count);
  printer->last = *pragma;
  end_line(printer);
}

static void print_token(struct printer *printer, const struct token *token) {
  const struct token *root = token_root(token);
  /* The arguments of a macro call that spans lines stay on the line of its name. */
  bool goes_back = printer->last.kind != TOKEN_END && root->line->file == printer->file &&
                   root->line->number < printer->line && !root->starts_line;
  if (!goes_back)
    move_to(printer, root->line);
  if (printer->last.kind == TOKEN_END)
    g_string_append_len(printer->out, root->line->text, (gssize)strspn(root->line->text, " \t"));
  else if (token->follows_space || would_merge(printer->context, &printer->last, token))
    g_string_append_c(printer->out, ' ');
  g_string_append_len(printer->out, token->text, token->length);
  printer->last = *token;
}

void preprocessor_print_text(struct preprocessor *pp, GString *out) {
  struct printer printer = {.context = pp->context, .out = out};
  for (struct token token; preprocessor_next(pp, &token), token.kind != TOKEN_END;)
    (token.kind == TOKEN_PRAGMA ? print_pragma : print_token)(&printer, &token);
  end_line(&printer);
}

static void print_macro(GString *out, const struct macro *macro) {
  g_string_append_printf(out, "#define %s%s", macro->definition.name->text,
                         macro->is_function_like ? "(" : "");
  for (unsigned i = 0; i < macro->parameter_count; i++) {
    const char *name = macro->parameters[i]->text;
    g_string_append_printf(out, "%s%s", i ? "," : "", strcmp(name, "__VA_ARGS__") ? name : "");
  }
  g_string_append(out, macro->is_variadic ? "...) " : macro->is_function_like ? ") " : " ");
  append_spellings(out, macro->body, macro->body_length);
  g_string_append_c(out, '\n');
}

static int compare_names(gconstpointer a, gconstpointer b) {
  return strcmp(((const struct name *)a)->text, ((const struct name *)b)->text);
}

void preprocessor_print_macros(struct preprocessor *pp, GString *out) {
  for (struct token token; preprocessor_next(pp, &token), token.kind != TOKEN_END;)
    continue;
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(pp->context->names), compare_names);
  for (const GList *item = names; item; item = item->next) {
    const struct name *name = item->data;
    if (name->macro && !name->macro->compute)
      print_macro(out, name->macro);
  }
}
