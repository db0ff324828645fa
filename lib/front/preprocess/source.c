/* Translation phases 1 and 2 (C11 5.1.1.2): trigraphs, and lines that end in a backslash.
 *
 * The lexer reads the joined text. The list of splices lets it count the original's lines. */
#include "preprocess.h"

#include <string.h>

static void replace_trigraphs(char *text) {
  static const char thirds[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
  char *out = text;
  for (const char *at = text; *at; at++) {
    const char *third = at[0] == '?' && at[1] == '?' && at[2] ? strchr(thirds, at[2]) : NULL;
    *out++ = third ? meanings[third - thirds] : *at;
    at += third ? 2 : 0;
  }
  *out = '\0';
}

/* The second byte of a GBK, Big5 or Shift-JIS character may look like a backslash. At the end of a
 * // comment it would swallow the next line. */
static bool ends_double_byte_comment(const char *start, const char *backslash) {
  const char *line = backslash;
  while (line > start && line[-1] != '\n')
    line--;
  const char *at = g_strstr_len(line, backslash - line, "//");
  if (!at || g_utf8_validate(at, backslash - at, NULL))
    return false;
  while (at < backslash)
    at += (unsigned char)*at > 0x80 ? 2 : 1;
  return at > backslash;
}

static void join_lines(struct context *context, struct source *source) {
  char *out = arena_alloc(context->arena, source->size_bytes + 1);
  source->joined = out;
  const char *copied = source->original;
  for (const char *at = copied; (at = strchr(at, '\\')); at++) {
    const char *newline = at + 1 + strspn(at + 1, " \t\r");
    if (*newline != '\n' || ends_double_byte_comment(source->original, at))
      continue;
    memcpy(out, copied, at - copied);
    out += at - copied;
    copied = newline + 1;
    struct splice splice = {out, copied};
    g_array_append_val(source->splices, splice);
  }
  g_stpcpy(out, copied);
}

struct source *source_new(struct context *context, const char *path, char *text) {
  if (context->options->trigraphs)
    replace_trigraphs(text);
  struct source *source = ARENA_NEW(context->arena, struct source);
  *source = (struct source){.path = arena_strdup(context->arena, path),
                            .original = text,
                            .size_bytes = strlen(text),
                            .splices = arena_array(context->arena, sizeof(struct splice))};
  join_lines(context, source);
  return source;
}
