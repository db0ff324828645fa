/* Macros, macro libraries and loops. A macro's parameters are substitution symbols of its frame. */
#include "source.h"
#include "substitution.h"
#include "values.h"

#include "c2xx/files.h"

enum { DEFAULT_LOOP_COUNT = 1024 };

struct macro {
  const char *name;
  char **parameters;
  struct text body;
};

/* Reads the parameters from the current line, and takes the body from `text`. */
static void define_macro(struct assembler *as, struct text *text) {
  struct span name = as->statement.label;
  if (!name.length)
    as_error(as, as->statement.operation.start, "the macro's name must stand in column 1");
  g_autoptr(GStrvBuilder) parameters = g_strv_builder_new();
  for (bool more = !as_at_end(as); more; more = as_optional_operand(as))
    g_strv_builder_add(parameters, as_key(as, as_expect_name(as)));
  struct macro *macro = ARENA_NEW(as->arena, struct macro);
  macro->name = arena_strndup(as->arena, name.length ? name.start : "", name.length);
  macro->parameters =
      arena_own(as->arena, g_strv_builder_end(parameters), (GDestroyNotify)g_strfreev);
  as_expect_end(as);
  as_skip_rest(as);
  if (!as_take_block(as, text, ".macro", ".endm", &macro->body) || !name.length)
    return;
  g_hash_table_insert(as->pass.macros, (char *)macro->name, macro);
  /* No name has a blank, so this key for any letter case cannot be another macro's. */
  g_hash_table_insert(as->pass.macros, arena_printf(as->arena, " %s", as_lower_key(as, name)),
                      macro);
}

/* NAME .macro [PARAMETER, ...] */
static void run_macro(struct assembler *as, G_GNUC_UNUSED int variant) {
  define_macro(as, &as_frame(as)->rest);
}

/* Missing arguments are empty, and those beyond the last parameter join it. */
static void bind_arguments(struct assembler *as, const struct macro *macro, GHashTable *table) {
  for (char **parameter = macro->parameters; *parameter; parameter++) {
    bool is_quoted = as_peek(as) == '"';
    g_autofree char *first = as_scan_text(as, ",");
    g_autoptr(GString) text = g_string_new(first);
    while (as_accept(as, ',') && !parameter[1]) {
      g_autofree char *next = as_scan_text(as, ",");
      g_string_append_printf(text, ",%s", next);
    }
    as_set_substitution(table, span_of(*parameter), text->str)->is_final = !is_quoted;
  }
  as_expect_end(as);
}

bool as_call_macro(struct assembler *as, bool in_any_case) {
  if (!g_hash_table_size(as->pass.macros))
    return false;
  as_key(as, as->statement.operation);
  if (in_any_case)
    g_string_prepend_c(g_string_ascii_down(as->scratch), ' ');
  const struct macro *macro = g_hash_table_lookup(as->pass.macros, as->scratch->str);
  if (!macro)
    return false;
  g_autoptr(GHashTable) arguments = as_new_substitutions();
  bind_arguments(as, macro, arguments);
  struct frame *frame = as_push(as, FRAME_MACRO, macro->body);
  if (frame) {
    frame->macro_name = macro->name;
    frame->substitutions = g_steal_pointer(&arguments);
    frame->expansion = ++as->pass.expansions;
  }
  return true;
}

static void define_macros_of(struct assembler *as, struct text text) {
  struct statement statement = as->statement;
  const char *line = as->line, *at = as->at;
  g_autoptr(GString) header = g_string_new(NULL);
  while (as_take_line(&text, header) && as_spend(as, 1, header->len)) {
    as->line = header->str;
    as->statement = as_split(as, as->line);
    as->at = as->statement.operands;
    if (as_span_is(as->statement.operation, ".macro"))
      define_macro(as, &text);
  }
  as->statement = statement;
  as->line = line;
  as->at = at;
}

/* .mlib FILE: an archive of sources, of which only the macros are used */
static void run_mlib(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct location where = as_location(as, skip_blanks(as->at));
  const char *path = as_scan_path(as);
  g_autoptr(coff_archive) archive = path ? coff_archive_read(as->diag, where, path) : NULL;
  as->stopped |= !archive;
  for (unsigned i = 0; !as->stopped && i < archive->members->len; i++) {
    const struct coff_member *member = archive->members->pdata[i];
    const char *name = arena_printf(as->arena, "%s(%s)", path, member->name);
    const char *contents =
        arena_own(as->arena, file_text_of(as->diag, where, name, member->data), g_free);
    if (contents)
      define_macros_of(as, as_whole_text(name, contents));
    as->stopped |= !contents;
  }
}

/* .loop [COUNT] */
static void run_loop(struct assembler *as, G_GNUC_UNUSED int variant) {
  int32_t iterations =
      as_at_end(as) ? DEFAULT_LOOP_COUNT : as_known_number(as, "the count", INT32_MIN, INT32_MAX);
  as_expect_end(as);
  as_skip_rest(as);
  struct text body;
  if (!as_take_block(as, &as_frame(as)->rest, ".loop", ".endloop", &body) || iterations <= 0)
    return;
  struct frame *frame = as_push(as, FRAME_LOOP, body);
  if (frame)
    frame->iterations_left = iterations - 1;
}

/* .break [CONDITION] and .mexit */
static void run_leave(struct assembler *as, int kind) {
  if (kind == FRAME_LOOP && !as_at_end(as) &&
      !as_known_number(as, "a condition", INT32_MIN, INT32_MAX))
    return;
  if (!as_leave(as, kind))
    as_error(as, as->statement.operation.start,
             kind == FRAME_LOOP ? ".break outside a loop" : ".mexit outside a macro");
}

/* A block's own end is taken with its body, so this one has no beginning. */
static void run_stray_end(struct assembler *as, int kind) {
  as_error(as, as->statement.operation.start,
           kind == FRAME_LOOP ? ".endloop without .loop" : ".endm without .macro");
}

const struct directive as_macro_directives[] = {
    {".macro", run_macro, 0, OWNS_LABEL | UNSUBSTITUTED | TAKES_BLOCK},
    {".endm", run_stray_end, FRAME_MACRO, 0},
    {".mexit", run_leave, FRAME_MACRO, 0},
    {".mlib", run_mlib, 0, 0},
    {".loop", run_loop, 0, TAKES_BLOCK},
    {".endloop", run_stray_end, FRAME_LOOP, 0},
    {".break", run_leave, FRAME_LOOP, EXPANSION_DETAIL},
    {0},
};
