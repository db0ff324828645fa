/* One line: [label[:]] [operation [operands]] [; comment].
 *
 * The line is split before substitution, to see whether its directive allows any, and again after
 * each step that changes it: a substitution symbol may stand for any part of a statement. */
#include "instruction.h"
#include "listing.h"
#include "sections.h"
#include "source.h"
#include "substitution.h"

/* .port: the source was written for the C2x */
static void run_port(struct assembler *as, G_GNUC_UNUSED int variant) {
  as->pass.port = true;
}

/* .version NUMBER: the processor. Whatever it names, the code is for the C2xx. */
static void run_version(struct assembler *as, G_GNUC_UNUSED int variant) {
  g_free(as_scan_text(as, ""));
}

static const struct directive target_directives[] = {
    {".port", run_port, 0, 0},
    {".version", run_version, 0, 0},
    {0},
};

void as_index_directives(struct assembler *as) {
  static const struct directive *const lists[] = {
      as_section_directives, as_data_directives,      as_symbol_directives,
      as_input_directives,   as_condition_directives, as_substitution_directives,
      as_macro_directives,   as_structure_directives, as_message_directives,
      as_debug_directives,   as_listing_directives,   target_directives,
  };
  as->directives = arena_table(as->arena, g_str_hash, g_str_equal);
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    for (const struct directive *directive = lists[i]; directive->name; directive++)
      g_hash_table_insert(as->directives, (char *)directive->name, (void *)directive);
}

static const struct directive *find_directive(struct assembler *as, struct span name) {
  return name.length && *name.start == '.'
             ? g_hash_table_lookup(as->directives, as_lower_key(as, name))
             : NULL;
}

static const GArray *find_spellings(struct assembler *as, struct span name) {
  return g_hash_table_lookup(as->spellings, as_lower_key(as, name));
}

/* In `row:i:`, the first colon does not end the label, which substitution has yet to make. */
static int forced_label_length(const char *line, int name_length) {
  int length = (int)strcspn(line, " \t;\"'");
  return memchr(line + name_length + 1, ':', length - name_length - 1) ? length : name_length;
}

/* A label is in column 1, or else has a colon. A directive in column 1 is taken as one. */
struct statement as_split(struct assembler *as, const char *line) {
  struct statement statement = {0};
  line += *line == '\f';
  if (*skip_blanks(line) == '*' || *line == '!')
    line += strlen(line);
  struct span first = as_name_at(skip_blanks(line));
  if (first.start == line && line[first.length] == ':')
    first.length = forced_label_length(line, first.length);
  const char *rest = first.start + first.length;
  statement.label_has_colon = first.length && *rest == ':';
  if (statement.label_has_colon || (first.start == line && !find_directive(as, first))) {
    statement.label = first;
    first = as_name_at(skip_blanks(rest + statement.label_has_colon));
  }
  statement.operation = first;
  statement.operands = skip_blanks(first.start + first.length);
  return statement;
}

static const struct directive *split_line(struct assembler *as) {
  as->statement = as_split(as, as->line);
  as->at = as->statement.operands;
  return find_directive(as, as->statement.operation);
}

/* While a block is skipped, only a condition that may yet end it needs its symbols. */
static const struct directive *prepare_line(struct assembler *as) {
  const struct directive *directive = split_line(as);
  bool is_comment = !as->statement.label.length && !as->statement.operation.length && as_at_end(as);
  if (is_comment || (directive && directive->flags & VERBATIM) ||
      (as_is_skipping(as) && !as_tests_condition(as, directive)))
    return directive;
  if (as_force_substitutions(as))
    directive = split_line(as);
  if (!(directive && directive->flags & UNSUBSTITUTED) && as_substitute(as))
    directive = split_line(as);
  return directive;
}

static bool label_looks_like_operation(struct assembler *as) {
  struct span label = as->statement.label;
  return label.length && !as->statement.label_has_colon &&
         (find_spellings(as, label) || g_hash_table_contains(as->pass.macros, as_key(as, label)));
}

static void define_label(struct assembler *as) {
  const struct statement *statement = &as->statement;
  struct span label = statement->label;
  if (!label.length)
    return;
  if (as->pass.structure) {
    as_add_member(as, 0, NULL);
    return;
  }
  if (!statement->operation.length && label_looks_like_operation(as)) {
    const struct symbol *symbol = as_find_symbol(as, label);
    if (as_at_end(as) && !(symbol && symbol->is_used))
      as_warning(as, label.start,
                 "'%.*s' in column 1 is a label, not an instruction; indent it, or add a colon",
                 label.length, label.start);
    if (symbol && symbol->pass == as->pass.number && !symbol->is_used)
      return; /* asm("nop"), more than once */
  }
  as_define_label(as, label, as_here(as));
}

static void report_unknown(struct assembler *as) {
  struct span label = as->statement.label, operation = as->statement.operation;
  const char *reason = as_foreign_mnemonic(operation);
  if (label_looks_like_operation(as))
    as_error(as, label.start, "'%.*s' in column 1 is a label; indent the instruction", label.length,
             label.start);
  else if (!operation.length)
    as_error(as, as->at, "expected a label, an instruction or a directive");
  else if (*operation.start == '.')
    as_error(as, operation.start, "unknown directive '%.*s'", operation.length, operation.start);
  else if (!label.length && find_directive(as, as_name_at(as->at)))
    as_error(as, operation.start, "the label '%.*s' must start in column 1", operation.length,
             operation.start);
  else
    as_error(as, operation.start, "unknown instruction or macro '%.*s'%s", operation.length,
             operation.start, reason ? reason : "");
}

static void run_directive(struct assembler *as, const struct directive *directive) {
  if (as->pass.structure && directive->flags & NOT_IN_STRUCTURE) {
    as_error(as, as->statement.operation.start, "%s cannot stand between .struct and .endstruct",
             directive->name);
    return;
  }
  if (!(directive->flags & OWNS_LABEL))
    define_label(as);
  if (as->pass.is_final || !(directive->flags & FINAL_PASS_ONLY)) {
    directive->run(as, directive->variant);
    as_expect_end(as);
  }
}

static void run_operation(struct assembler *as) {
  define_label(as);
  if ((!as->statement.operation.length && as_at_end(as)) || as_call_macro(as, false))
    return;
  const GArray *spellings = find_spellings(as, as->statement.operation);
  if (spellings && as->pass.structure)
    as_error(as, as->statement.operation.start,
             "an instruction cannot stand between .struct and .endstruct");
  else if (spellings)
    as_instruction(as, spellings);
  else if (!as_call_macro(as, true))
    report_unknown(as);
}

void as_run_line(struct assembler *as) {
  as->line = as->raw_line->str;
  as->failed = false;
  as_list_before(as);
  bool is_skipped = as_is_skipping(as);
  const struct directive *directive = prepare_line(as);
  if (as->stopped)
    return;
  if (as->statement.label.length &&
      memchr(as->statement.label.start, ':', as->statement.label.length) && !is_skipped)
    as_error(as, as->line, "between the colons of this label stands no substitution symbol");
  else if (directive && is_skipped && directive->flags & CONDITIONAL)
    directive->run(as, directive->variant);
  else if (directive && !is_skipped)
    run_directive(as, directive);
  else if (!is_skipped)
    run_operation(as);
  as_list_after(as, directive, is_skipped);
}
