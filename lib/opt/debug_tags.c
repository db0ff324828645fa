/* Struct tags of -g, when files become one module.
 *
 * Each file defines its tags in module-level assembly, and its symbols mention them by name. Files
 * that share a header repeat a tag, which is dropped. Files that give one name two layouts, as they
 * always do for the unnamed `.fake0`, get a new name for the second. */
#include "passes.h"

/* A whole definition, with its name as group 1. */
static GRegex *new_tag_pattern(void) {
  return g_regex_new("^\\t\\.[sue]tag\\t([^,]+),.*\\n(?:\\t\\.member\\t.*\\n)*+\\t\\.eos\\n",
                     G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

char *without_debug_tags(const char *text) {
  if (!strstr(text, "\t.eos\n"))
    return g_strdup(text);
  g_autoptr(GRegex) pattern = new_tag_pattern();
  return g_regex_replace_literal(pattern, text, -1, 0, "", 0, NULL);
}

struct merger {
  const char *known;     /* the destination's assembly */
  GHashTable *new_names; /* by old name */
};

static bool is_defined(const struct merger *merger, const char *name) {
  g_autofree char *opening = g_strdup_printf("tag\t%s,", name);
  return strstr(merger->known, opening);
}

/* Replaces the tags that a description, or each line of a definition, ends with. */
static char *rename_tags(const struct merger *merger, const char *text) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ",", -1);
    for (unsigned i = 1; fields[0] && fields[i]; i++) {
      const char *new_name = g_hash_table_lookup(merger->new_names, fields[i]);
      if (new_name) {
        g_free(fields[i]);
        fields[i] = g_strdup(new_name);
      }
    }
    g_free(*line);
    *line = g_strjoinv(",", fields);
  }
  return g_strjoinv("\n", lines);
}

static char *spell_definition(const struct merger *merger, const GMatchInfo *match,
                              const char *name) {
  g_autofree char *old = g_match_info_fetch(match, 0);
  g_autofree char *rest = rename_tags(merger, strchr(old, ','));
  return g_strdup_printf("%.*s%s%s", (int)strlen("\t.stag\t"), old, name, rest);
}

/* Tries the names NAME, NAME$$1, NAME$$2... until one is free or already means the same. */
static gboolean merge_definition(const GMatchInfo *match, GString *result, void *data) {
  struct merger *merger = data;
  g_autofree char *old_name = g_match_info_fetch(match, 1);
  for (unsigned serial = 0;; serial++) {
    char *name = serial ? g_strdup_printf("%s$$%u", old_name, serial) : g_strdup(old_name);
    g_hash_table_insert(merger->new_names, g_strdup(old_name), name);
    g_autofree char *definition = spell_definition(merger, match, name);
    if (strstr(merger->known, definition))
      return false;
    if (!is_defined(merger, name)) {
      g_string_append(result, definition);
      return false;
    }
  }
}

static void rename_in_symbol(const struct merger *merger, LLVMValueRef holder) {
  LLVMValueRef node = ir_get_metadata(holder, IR_METADATA_SYMBOL);
  if (!node)
    return;
  g_auto(GStrv) strings = ir_node_strings(node);
  g_autofree char *description = rename_tags(merger, strings[1]);
  ir_set_metadata(holder, IR_METADATA_SYMBOL, (const char *[]){strings[0], description, NULL});
}

void reconcile_debug_tags(LLVMModuleRef destination, LLVMModuleRef source) {
  size_t length = 0;
  g_autoptr(GHashTable) new_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  struct merger merger = {LLVMGetModuleInlineAsm(destination, &length), new_names};
  const char *old_text = LLVMGetModuleInlineAsm(source, &length);
  if (length == 0)
    return;
  g_autoptr(GRegex) pattern = new_tag_pattern();
  g_autofree char *text =
      g_regex_replace_eval(pattern, old_text, -1, 0, 0, merge_definition, &merger, NULL);
  LLVMSetModuleInlineAsm2(source, text, strlen(text));
  IR_FOR_GLOBALS (variable, source)
    rename_in_symbol(&merger, variable);
  IR_FOR_FUNCTIONS (function, source) {
    rename_in_symbol(&merger, function);
    IR_FOR_CODE (instruction, function)
      if (LLVMIsAAllocaInst(instruction))
        rename_in_symbol(&merger, instruction);
  }
}
