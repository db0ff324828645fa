/* Reading the text of asm(). A line is a label from column 1, a mnemonic, operands and a comment.
 */
#include "c2xx/inline_asm.h"

#include <string.h>

#define BLANKS " \t\r"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$."

struct field {
  const char *start, *end;
};

struct line {
  struct field label, mnemonic, operands;
};

static struct field take_until(const char **at, const char *stops) {
  struct field field = {*at, *at + strcspn(*at, stops)};
  *at = field.end + strspn(field.end, BLANKS);
  return field;
}

/* Returns false at the end of the text. */
static bool take_line(const char **at, struct line *line) {
  if (!**at)
    return false;
  if (**at == '*')
    take_until(at, "\n");
  line->label = take_until(at, BLANKS ":;\n");
  if (**at == ':')
    *at += 1 + strspn(*at + 1, BLANKS);
  line->mnemonic = take_until(at, BLANKS ";\n");
  line->operands.start = *at;
  for (bool is_quoted = false; **at && **at != '\n' && (is_quoted || **at != ';'); ++*at)
    is_quoted ^= **at == '"';
  line->operands.end = *at;
  while (line->operands.end > line->operands.start && strchr(BLANKS, line->operands.end[-1]))
    line->operands.end--;
  *at += strcspn(*at, "\n");
  *at += **at == '\n';
  return true;
}

static bool is_empty(struct field field) {
  return field.start == field.end;
}

static char *text_of(struct field field) {
  return g_strndup(field.start, field.end - field.start);
}

/* Takes the next name off the front of `rest`. The result is empty if there is none. */
static struct field take_name(struct field *rest) {
  while (!is_empty(*rest) && !strchr(NAME_CHARACTERS, *rest->start))
    rest->start++;
  struct field name = {rest->start, rest->start};
  while (name.end < rest->end && strchr(NAME_CHARACTERS, *name.end))
    name.end++;
  rest->start = name.end;
  return name;
}

/* `words` are in lower case, each between blanks. */
static bool is_one_of(struct field field, const char *words) {
  g_autofree char *lower = g_ascii_strdown(field.start, field.end - field.start);
  g_autofree char *word = g_strconcat(" ", lower, " ", NULL);
  return strstr(words, word);
}

static bool is_statement(const struct line *line, const char *mnemonics, const char *operands) {
  return is_one_of(line->mnemonic, mnemonics) && is_one_of(line->operands, operands);
}

static void add_operands(struct asm_summary *summary, struct field operands) {
  gssize length = operands.end - operands.start;
  summary->may_use_frame |= g_strstr_len(operands.start, length, "*") != NULL;
  summary->reaches_variables |= g_strstr_len(operands.start, length, "*0+") != NULL;
  for (struct field name; !is_empty(name = take_name(&operands));)
    summary->may_use_frame |= is_one_of(name, " ar0 ar1 ar2 ");
}

/* LST loads what was saved before, which is taken to be the state that C needs. */
static void add_modes(struct asm_summary *summary, const struct line *line) {
  if (is_one_of(line->mnemonic, " spm "))
    summary->leaves_product_shift = !is_one_of(line->operands, " 0 #0 00 0h #0h 00h 0x0 00b ");
  if (is_one_of(line->mnemonic, " sovm ") || is_statement(line, " setc ", " ovm "))
    summary->leaves_saturation = true;
  if (is_one_of(line->mnemonic, " rovm ") || is_statement(line, " clrc ", " ovm "))
    summary->leaves_saturation = false;
  if (is_one_of(line->mnemonic, " lst lst1 "))
    summary->leaves_saturation = summary->leaves_product_shift = false;
}

static void add_statement(struct asm_summary *summary, const struct line *line) {
  bool is_nop = is_one_of(line->mnemonic, " nop ");
  bool waits = is_nop || is_one_of(line->mnemonic, " rptk ") ||
               (is_one_of(line->mnemonic, " rpt ") && *line->operands.start == '#');
  summary->statements++;
  summary->nops += is_nop;
  summary->only_waits &= waits;
  summary->is_inert &= is_nop || is_one_of(line->mnemonic, " idle dint eint rxf sxf ") ||
                       is_statement(line, " setc clrc ", " intm xf ");
  summary->may_enable_interrupts |=
      !waits && !is_statement(line, " clrc ", " xf sxm ovm tc c ") &&
      !is_one_of(line->mnemonic, " dint setc rxf sxf rsxm ssxm rovm sovm rtc stc rc sc spm ");
  add_operands(summary, line->operands);
  add_modes(summary, line);
}

struct asm_summary inline_asm_summarize(const char *text) {
  struct asm_summary summary = {.only_waits = true, .is_inert = true};
  for (struct line line; take_line(&text, &line);) {
    summary.defines_label |= !is_empty(line.label);
    if (!is_empty(line.mnemonic))
      add_statement(&summary, &line);
  }
  summary.only_waits &= !summary.defines_label;
  summary.is_inert &= !summary.defines_label;
  summary.may_enable_interrupts |= summary.defines_label;
  return summary;
}

static void add_names(GHashTable *set, struct field field) {
  for (struct field name; set && !is_empty(name = take_name(&field));)
    g_hash_table_add(set, text_of(name));
}

void inline_asm_collect_names(const char *text, GHashTable *operands, GHashTable *labels) {
  for (struct line line; take_line(&text, &line);) {
    add_names(operands, line.operands);
    if (*line.label.start != '$' && !is_one_of(line.mnemonic, " .macro "))
      add_names(labels, line.label);
  }
}

bool inline_asm_mentions(const char *text, const char *name) {
  if (!strstr(text, name))
    return false;
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  inline_asm_collect_names(text, names, names);
  return g_hash_table_contains(names, name);
}

/* `*copied` is the end of the text that `result` already stands for. */
static void rename_in(struct field field, GHashTable *new_names, GString *result,
                      const char **copied) {
  for (struct field name; !is_empty(name = take_name(&field));) {
    g_autofree char *old_name = text_of(name);
    const char *new_name = g_hash_table_lookup(new_names, old_name);
    if (new_name) {
      g_string_append(g_string_append_len(result, *copied, name.start - *copied), new_name);
      *copied = name.end;
    }
  }
}

char *inline_asm_rename(const char *text, GHashTable *new_names) {
  GString *result = g_string_new("");
  const char *copied = text;
  for (struct line line; take_line(&text, &line);) {
    rename_in(line.label, new_names, result, &copied);
    rename_in(line.operands, new_names, result, &copied);
  }
  return g_string_free(g_string_append(result, copied), false);
}
