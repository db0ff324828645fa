/* Coverage, as a trace file of LCOV, from the count of each instruction of the unchanged image.
 *
 * A line ran as often as its most frequent instruction, summed over the functions that hold a copy
 * of it. Each conditional instruction is a pair of branches. A function was called as often as its
 * first instruction was entered from outside, and an inlined one as often as its first ran. */
#include "analysis/analysis.h"

#include "c2xx/files.h"

#include <inttypes.h>

struct count {
  uint64_t ran, taken;
};

struct coverage {
  struct machine *machine;
  struct count **by_function; /* then by offset; NULL for one without lines */
  uint64_t *calls;            /* by function */
};

static void observe(void *context, const struct step *step) {
  const struct coverage *coverage = context;
  if (step->kind != STEP_INSTRUCTION || step->pass != 0)
    return;
  const struct extent *function = program_function_at(coverage->machine->program, step->pc);
  struct count *counts = coverage->by_function[function->index];
  if (counts) {
    struct count *count = &counts[extent_offset(function, step->pc)];
    count->ran++;
    count->taken += step->taken;
  }
}

static void entered(void *context, struct task *task, const struct step *step) {
  const struct frame *frame = task_frame(task, 0);
  (void)step;
  ((struct coverage *)context)->calls[frame->function->index] +=
      frame->to == frame->function->address;
}

struct coverage *coverage_new(struct arena *arena, struct calls *calls) {
  struct machine *m = calls->machine;
  const struct program *program = m->program;
  struct coverage *coverage = ARENA_NEW(arena, struct coverage);
  *coverage = (struct coverage){m, ARENA_ARRAY(arena, struct count *, program->functions->len),
                                ARENA_ARRAY(arena, uint64_t, program->functions->len)};
  bool has_lines = false;
  for (unsigned i = 1; i < program->functions->len; i++) {
    const struct extent *function = program_function(program, i);
    if (extent_line(function, 0).file) {
      coverage->by_function[i] = ARENA_ARRAY(arena, struct count, function->size_words);
      has_lines = true;
    }
  }
  if (!has_lines) {
    diag_error(m->diag, IN_FILE(program->image->name), "--coverage needs lines; build with -g");
    return NULL;
  }
  machine_observe(m, observe, coverage);
  calls_listen(calls, (struct call_listener){.context = coverage, .entered = entered});
  return coverage;
}

/* Gathering by source file */

struct line {
  uint64_t ran;
  GArray *branches;            /* of struct count */
  const struct extent *latest; /* the function that last had code of it */
  uint64_t ran_there;
};

struct source_function {
  unsigned line;
  uint64_t calls;
};

struct source {
  GTree *lines, *functions; /* by number, and by name */
};

struct report {
  const struct coverage *coverage;
  struct arena *arena;
  GHashTable *by_name; /* as the image spells a file */
  GTree *by_path;
};

static int compare_numbers(const void *a, const void *b) {
  return (a > b) - (a < b);
}

static GTree *new_tree(struct arena *arena, GCompareFunc compare) {
  return arena_own(arena, g_tree_new(compare), (GDestroyNotify)g_tree_unref);
}

static void *item_of(struct report *report, GTree *tree, const void *key, size_t size_bytes) {
  void *item = g_tree_lookup(tree, key);
  if (!item)
    g_tree_insert(tree, (void *)key, item = arena_alloc(report->arena, size_bytes));
  return item;
}

static struct source *source_named(struct report *report, const char *name) {
  struct source *source = g_hash_table_lookup(report->by_name, name);
  if (source)
    return source;
  g_autofree char *found = program_find_source(report->coverage->machine->program, name);
  char *path = found ? g_canonicalize_filename(found, NULL) : g_strdup(name);
  source =
      item_of(report, report->by_path,
              arena_own(report->arena, g_strdelimit(path, "\r\n", ' '), g_free), sizeof *source);
  if (!source->lines)
    *source = (struct source){new_tree(report->arena, compare_numbers),
                              new_tree(report->arena, (GCompareFunc)g_strcmp0)};
  g_hash_table_insert(report->by_name, (char *)name, source);
  return source;
}

static struct source_function *function_named(struct report *report, struct source_line where,
                                              const char *name) {
  name = g_strdelimit(arena_strdup(report->arena, name), ",\r\n", '_');
  struct source_function *function =
      item_of(report, source_named(report, where.file)->functions, name, sizeof *function);
  function->line = function->line ? MIN(function->line, where.line) : where.line;
  return function;
}

static void add_to_line(struct report *report, const struct extent *function,
                        struct source_line where, struct count count, bool is_conditional) {
  struct line *line = item_of(report, source_named(report, where.file)->lines,
                              GUINT_TO_POINTER(where.line), sizeof *line);
  uint64_t before = line->latest == function ? line->ran_there : 0;
  line->latest = function;
  line->ran_there = MAX(before, count.ran);
  line->ran += line->ran_there - before;
  if (!line->branches)
    line->branches = arena_array(report->arena, sizeof count);
  if (is_conditional)
    g_array_append_val(line->branches, count);
}

/* `seen` says of each chain of inlined calls whether it has been counted. */
static void add_inlined_calls(struct report *report, const struct extent *function,
                              unsigned offset_words, uint64_t ran, GHashTable *seen) {
  const struct mark *calls[MAX_INLINED_DEPTH];
  unsigned depth = marks_inlined_at(&function->marks, offset_words, calls);
  for (unsigned i = 0; i < depth; i++) {
    struct source_line where =
        i + 1 < depth ? mark_call_site(calls[i + 1]) : extent_line(function, offset_words);
    struct source_function *callee =
        function_named(report, where, program_c_name(calls[i]->symbol->name));
    if (ran && g_hash_table_add(seen, marks_chain_name(calls, i + 1)))
      callee->calls += ran;
  }
}

static bool is_conditional(const struct isa_instruction *instruction) {
  return instruction->op == ISA_BANZ || (isa_layout_of(instruction->op)->has_condition &&
                                         instruction->condition != ISA_COND_ALWAYS);
}

/* A table of jumps may follow the code that the function's symbol covers. */
static void add_function(struct report *report, const struct extent *function) {
  const struct count *counts = report->coverage->by_function[function->index];
  bool has_size = function->symbol->size_words && function->fragments->len == 1;
  unsigned size_words =
      MIN(function->size_words, has_size ? function->symbol->size_words : UINT_MAX);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct source_line start = program_function_start(report->coverage->machine->program, function);
  function_named(report, start, function->name)->calls += report->coverage->calls[function->index];
  for (unsigned offset = 0; offset < size_words;) {
    struct isa_instruction instruction;
    unsigned length = isa_decode(extent_word(function, offset), 0, &instruction);
    struct source_line where = extent_line(function, offset);
    if (where.file && where.line) {
      add_to_line(report, function, where, counts[offset], length && is_conditional(&instruction));
      add_inlined_calls(report, function, offset, counts[offset].ran, seen);
    }
    offset += length > 1 && offset + 1 < size_words && !counts[offset + 1].ran ? length : 1;
  }
}

/* Writing */

#define FOR_NODES(node, tree)                                                                      \
  for (GTreeNode * (node) = g_tree_node_first(tree); (node); (node) = g_tree_node_next(node))

static void append_functions(GString *out, GTree *functions) {
  unsigned hit = 0;
  FOR_NODES(node, functions) {
    const struct source_function *function = g_tree_node_value(node);
    g_string_append_printf(out, "FN:%u,%s\n", function->line, (char *)g_tree_node_key(node));
  }
  FOR_NODES(node, functions) {
    const struct source_function *function = g_tree_node_value(node);
    g_string_append_printf(out, "FNDA:%" PRIu64 ",%s\n", function->calls,
                           (char *)g_tree_node_key(node));
    hit += function->calls > 0;
  }
  g_string_append_printf(out, "FNF:%d\nFNH:%u\n", g_tree_nnodes(functions), hit);
}

static void append_branches(GString *out, GTree *lines) {
  unsigned found = 0, hit = 0;
  FOR_NODES(node, lines) {
    const GArray *branches = ((const struct line *)g_tree_node_value(node))->branches;
    for (unsigned i = 0; i < 2 * branches->len; i++, found++) {
      struct count count = g_array_index(branches, struct count, i / 2);
      uint64_t times = i % 2 ? count.ran - count.taken : count.taken;
      g_string_append_printf(out, "BRDA:%u,%u,%u,", GPOINTER_TO_UINT(g_tree_node_key(node)), i / 2,
                             i % 2);
      if (count.ran)
        g_string_append_printf(out, "%" PRIu64 "\n", times);
      else
        g_string_append(out, "-\n");
      hit += times > 0;
    }
  }
  g_string_append_printf(out, "BRF:%u\nBRH:%u\n", found, hit);
}

static void append_lines(GString *out, GTree *lines) {
  unsigned hit = 0;
  FOR_NODES(node, lines) {
    const struct line *line = g_tree_node_value(node);
    g_string_append_printf(out, "DA:%u,%" PRIu64 "\n", GPOINTER_TO_UINT(g_tree_node_key(node)),
                           line->ran);
    hit += line->ran > 0;
  }
  g_string_append_printf(out, "LF:%d\nLH:%u\n", g_tree_nnodes(lines), hit);
}

bool coverage_write(const struct coverage *coverage, const char *path) {
  const struct program *program = coverage->machine->program;
  struct arena *arena = arena_new();
  struct report report = {coverage, arena, arena_table(arena, g_str_hash, g_str_equal),
                          new_tree(arena, (GCompareFunc)g_strcmp0)};
  for (unsigned i = 1; i < program->functions->len; i++)
    if (coverage->by_function[i])
      add_function(&report, program_function(program, i));
  g_autoptr(GString) out = g_string_new(NULL);
  FOR_NODES(node, report.by_path) {
    const struct source *source = g_tree_node_value(node);
    g_string_append_printf(out, "TN:\nSF:%s\n", (char *)g_tree_node_key(node));
    append_functions(out, source->functions);
    append_branches(out, source->lines);
    append_lines(out, source->lines);
    g_string_append(out, "end_of_record\n");
  }
  arena_free(arena);
  return file_write(coverage->machine->diag, path, out->str, out->len);
}
