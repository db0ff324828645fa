/* Substitution symbols: names that stand for text.
 *
 * A line is rewritten in two steps. First `:name:` is replaced wherever it stands, even within a
 * word or a string. Then each whole name outside strings is, and its text is rewritten in turn,
 * except for names that are being replaced already. `name(start[,length])` is part of the text. */
#include "substitution.h"
#include "source.h"
#include "values.h"

/* What one replacement counts against the limit of expansion, beside its text. */
enum { SUBSTITUTION_COST_BYTES = 16 };

struct rewriter {
  struct assembler *as;
  GString *out;
  unsigned depth;
};

static void rewrite(struct rewriter *rewriter, const char *text);

GHashTable *as_new_substitutions(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_rc_box_release);
}

static GHashTable *local_table(const struct assembler *as) {
  return as->frames->len ? as_frame(as)->substitutions : NULL;
}

/* The innermost macro's table if the name is in it, else the global one. */
static GHashTable *table_for(struct assembler *as, struct span name) {
  GHashTable *local = local_table(as);
  return local && g_hash_table_contains(local, as_key(as, name)) ? local : as->pass.substitutions;
}

static bool has_substitutions(const struct assembler *as) {
  return local_table(as) || g_hash_table_size(as->pass.substitutions);
}

struct substitution *as_find_substitution(struct assembler *as, struct span name) {
  if (!has_substitutions(as))
    return NULL;
  GHashTable *table = table_for(as, name);
  return g_hash_table_lookup(table, as_key(as, name));
}

/* Reference-counted, because $ismember may assign to a symbol while its old text is being read. */
struct substitution *as_set_substitution(GHashTable *table, struct span name, const char *text) {
  size_t size_bytes = strlen(text) + 1;
  struct substitution *substitution = g_rc_box_alloc0(sizeof *substitution + size_bytes);
  memcpy(substitution->text, text, size_bytes);
  g_hash_table_insert(table, g_strndup(name.start, name.length), substitution);
  return substitution;
}

void as_assign(struct assembler *as, struct span name, const char *text) {
  as_set_substitution(table_for(as, name), name, text);
}

/* Unlike a symbol's name, this ends at a dot, so that `parameter.member` works. */
static struct span word_at(const char *text) {
  const char *end = text + 1;
  while (is_name_part(*end) && *end != '.')
    end++;
  return (struct span){text, (int)(end - text)};
}

static bool has_room(struct rewriter *rewriter) {
  if (rewriter->out->len > MAX_LINE_BYTES || rewriter->depth > MAX_NESTING)
    as_stop(rewriter->as, NULL,
            "substitution makes this line longer than %d bytes, or is nested more than %d deep",
            MAX_LINE_BYTES, MAX_NESTING);
  return !rewriter->as->stopped;
}

/* Rewrites `text` by itself. The caller frees the result. */
static char *rewritten(struct assembler *as, const char *text, unsigned depth) {
  struct rewriter rewriter = {as, g_string_new(NULL), depth};
  rewrite(&rewriter, text);
  return g_string_free(rewriter.out, false);
}

static int32_t scan_position(struct rewriter *rewriter) {
  g_autofree char *text = as_scan_text(rewriter->as, ",)");
  g_autofree char *expression = rewritten(rewriter->as, text, rewriter->depth + 1);
  return as_known_number_in(rewriter->as, expression, "a position in a string");
}

/* Appends the part of `text` that "(start[,length])" selects, and returns the end of that. */
static const char *append_part(struct rewriter *rewriter, const char *text, const char *selector) {
  struct assembler *as = rewriter->as;
  g_autofree char *whole = g_strdup(text);
  const char *outer_at = as->at;
  as->at = selector + 1;
  int64_t start = scan_position(rewriter), size = (int64_t)strlen(whole);
  int64_t length = as_accept(as, ',') ? scan_position(rewriter) : 1;
  as_expect(as, ')');
  if (start < 1 || length < 0)
    as_error(as, selector, "positions in a string start at 1, and a length cannot be negative");
  else if (start <= size)
    g_string_append_len(rewriter->out, whole + start - 1, MIN(length, size - start + 1));
  const char *end = as->at;
  as->at = outer_at;
  return end;
}

static void append_expansion(struct rewriter *rewriter, struct substitution *substitution) {
  g_rc_box_acquire(substitution)->is_active = true;
  rewriter->depth++;
  rewrite(rewriter, substitution->text);
  rewriter->depth--;
  substitution->is_active = false;
  g_rc_box_release(substitution);
}

/* Returns the end of what it has replaced. */
static const char *rewrite_word(struct rewriter *rewriter, struct span word) {
  struct assembler *as = rewriter->as;
  const char *end = word.start + word.length;
  int32_t result;
  const char *call_end = *word.start == '$' ? as_call_string_function(as, word, &result) : NULL;
  if (call_end) {
    g_string_append_printf(rewriter->out, "%d", result);
    return call_end;
  }
  struct substitution *substitution = as_find_substitution(as, word);
  if (substitution)
    as_spend(as, 0, strlen(substitution->text) + SUBSTITUTION_COST_BYTES);
  if (!substitution || substitution->is_active)
    g_string_append_len(rewriter->out, word.start, word.length);
  else if (*end == '(')
    return append_part(rewriter, substitution->text, end);
  else if (substitution->is_final)
    g_string_append(rewriter->out, substitution->text);
  else
    append_expansion(rewriter, substitution);

  if (*end == '?' && as_frame(as)->expansion) { /* a label of this expansion alone */
    g_string_append_printf(rewriter->out, "$%u$", as_frame(as)->expansion);
    end++;
  }
  return end;
}

static void rewrite(struct rewriter *rewriter, const char *text) {
  while (*text && has_room(rewriter)) {
    if (is_name_part(*text) && !g_ascii_isdigit(*text)) {
      text = rewrite_word(rewriter, word_at(text));
      continue;
    }
    const char *end = *text == ';'                    ? text + strlen(text)
                      : *text == '"' || *text == '\'' ? as_quote_end(text)
                      : g_ascii_isdigit(*text)        ? text + word_at(text).length
                                                      : NULL;
    end = end ? end : text + 1;
    g_string_append_len(rewriter->out, text, end - text);
    text = end;
  }
}

static bool replace_line(struct assembler *as, const char *line) {
  if (!strcmp(line, as->line))
    return false;
  as->line = g_string_assign(as->expanded_line, line)->str;
  return true;
}

/* Without symbols, only a string function can change a line. */
static bool may_call_function(const char *line) {
  const char *dollar = strchr(line, '$');
  return dollar && strchr(dollar, '(');
}

bool as_substitute(struct assembler *as) {
  if (!has_substitutions(as) && !may_call_function(as->line))
    return false;
  g_autofree char *line = rewritten(as, as->line, 0);
  return replace_line(as, line);
}

/* Replaces ":name:" or ":name(start,length):" and returns its end, or NULL if it is neither. */
static const char *force(struct rewriter *rewriter, const char *colon) {
  if (!is_name_start(colon[1]))
    return NULL;
  struct span name = word_at(colon + 1);
  const char *end = name.start + name.length;
  const struct substitution *substitution = as_find_substitution(rewriter->as, name);
  if (substitution && *end == '(') {
    as_spend(rewriter->as, 0, strlen(substitution->text));
    end = append_part(rewriter, substitution->text, end);
    return end + (*end == ':');
  }
  if (!substitution || *end != ':')
    return NULL;
  g_string_append(rewriter->out, substitution->text);
  return end + 1;
}

bool as_force_substitutions(struct assembler *as) {
  if (!has_substitutions(as) || !strchr(as->line, ':'))
    return false;
  g_autoptr(GString) out = g_string_new(NULL);
  struct rewriter rewriter = {as, out, 0};
  bool in_string = false;
  const char *text = as->line;
  while (*text && (in_string || *text != ';') && has_room(&rewriter)) {
    const char *end = *text == ':' ? force(&rewriter, text) : NULL;
    in_string ^= *text == '"';
    if (!end)
      g_string_append_c(out, *text);
    text = end ? end : text + 1;
  }
  as_spend(as, 0, out->len);
  return replace_line(as, g_string_append(out, text)->str);
}

/* .asg TEXT,NAME, where a text in quotes is kept as it is; and .eval EXPRESSION,NAME */
static void run_assignment(struct assembler *as, int evaluates) {
  bool is_quoted = as_peek(as) == '"';
  g_autofree char *operand = as_scan_text(as, ",");
  g_autofree char *text = is_quoted && !evaluates ? g_strdup(operand) : rewritten(as, operand, 0);
  g_autofree char *number =
      evaluates ? g_strdup_printf("%d", as_known_number_in(as, text, "the expression")) : NULL;
  struct span name = as_expect(as, ',') ? as_expect_name(as) : (struct span){0};
  if (name.length)
    as_assign(as, name, evaluates ? number : text);
}

/* .var NAME, ...: substitution symbols that end with the macro */
static void run_var(struct assembler *as, G_GNUC_UNUSED int variant) {
  if (!local_table(as)) {
    as_error(as, as->statement.operation.start, ".var outside a macro");
    return;
  }
  do {
    as_set_substitution(local_table(as), as_expect_name(as), "");
  } while (as_optional_operand(as));
}

const struct directive as_substitution_directives[] = {
    {".asg", run_assignment, false, UNSUBSTITUTED | EXPANSION_DETAIL},
    {".eval", run_assignment, true, UNSUBSTITUTED | EXPANSION_DETAIL},
    {".var", run_var, 0, UNSUBSTITUTED | EXPANSION_DETAIL},
    {0},
};
