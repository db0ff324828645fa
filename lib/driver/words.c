/* Options that come as text: from a file, an environment variable or a project.
 *
 * They are split as on Windows, not as by a shell: quotes may start inside a word, as in
 * -fr"a b\Debug", and a backslash is part of a path. */
#include "plan.h"

#include <string.h>

enum { MAX_FILE_NESTING = 16, MAX_WORDS = 100000 };

struct expansion {
  struct plan *plan;
  const char *prefix;
  GPtrArray *words;
  unsigned depth, words_read; /* the latter from files, with those that name other files */
};

/* Option files have C's comments, and from ';' or '#' at the start of a word to the line's end. */
static const char *skip_blanks_and_comments(const char *text) {
  for (;;) {
    if (g_ascii_isspace(*text)) {
      text++;
    } else if (*text == ';' || *text == '#' || g_str_has_prefix(text, "//")) {
      text += strcspn(text, "\n");
    } else if (text[0] == '/' && text[1] == '*') {
      const char *end = strstr(text + 2, "*/");
      text = end ? end + 2 : text + strlen(text);
    } else {
      return text;
    }
  }
}

void words_split(struct plan *plan, const char *text, GPtrArray *words) {
  g_autoptr(GString) word = g_string_new(NULL);
  while (*(text = skip_blanks_and_comments(text))) {
    g_string_truncate(word, 0);
    for (bool quoted = false; *text && *text != '\n' && (quoted || !g_ascii_isspace(*text));) {
      /* \" is a quote, as in -d"NAME=\"text\"", unless it ends a path, as in "C:\lib\". */
      if (text[0] == '\\' && text[1] == '"' && text[2] && !g_ascii_isspace(text[2]))
        g_string_append_c(word, *++text);
      else if (*text == '"')
        quoted = !quoted;
      else
        g_string_append_c(word, *text);
      text++;
    }
    g_ptr_array_add(words, arena_strdup(plan->arena, word->str));
  }
}

static bool expand(struct expansion *expansion, const char *const *arguments);

static bool expand_file(struct expansion *expansion, const char *name) {
  struct plan *plan = expansion->plan;
  const char *path = path_find(plan, name);
  g_autofree char *text = file_read_text(&plan->diag, NOWHERE, path ? path : name);
  if (!text)
    return false;
  GPtrArray *inner = string_list_new(plan);
  words_split(plan, text, inner);
  expansion->words_read += inner->len;
  if (expansion->depth == MAX_FILE_NESTING || expansion->words_read > MAX_WORDS) {
    diag_error(&plan->diag, IN_FILE(name),
               "option files are nested more than %d deep, or hold more than %d words",
               MAX_FILE_NESTING, MAX_WORDS);
    return false;
  }
  expansion->depth++;
  bool is_expanded = expand(expansion, string_list(inner));
  expansion->depth--;
  return is_expanded;
}

static bool expand(struct expansion *expansion, const char *const *arguments) {
  for (; *arguments; arguments++) {
    if (!g_str_has_prefix(*arguments, expansion->prefix)) {
      g_ptr_array_add(expansion->words, (char *)*arguments);
      continue;
    }
    const char *name = *arguments + strlen(expansion->prefix);
    if (!*name && arguments[1])
      name = *++arguments;
    if (!expand_file(expansion, name))
      return false;
  }
  return true;
}

void words_expand(struct plan *plan, const char *prefix, const char *const *arguments,
                  GPtrArray *words) {
  expand(&(struct expansion){plan, prefix, .words = words}, arguments);
}
