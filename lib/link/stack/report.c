/* What interrupts add to the stacks of the program's roots, the map's table and the warnings.
 *
 * A handler runs on the stack of whatever it interrupts. One that enables interrupts again may be
 * interrupted by each of the others; it is assumed not to interrupt itself. */
#include "bound.h"

#include "hooks.h"

#include <string.h>

enum { MAX_NAMES_IN_PATH = 12 };

struct report {
  struct graph *graph;
  GPtrArray *roots;                 /* those that are known to run */
  int interrupt_depth[STACK_KINDS]; /* the most that interrupts add */
  int handler_levels;               /* the most in use once a handler has emptied the stack */
  GString *table;
};

static int add_depths(int a, int b) {
  return MIN(a + b, UNBOUNDED);
}

/* The levels of a root, its own return address included. Only the reset code has none. */
static int root_levels(const struct root *root) {
  return add_depths(root->walk->depth[HARDWARE], root->kind != ROOT_MAIN);
}

static void add_up_handlers(struct report *report) {
  int nested[STACK_KINDS] = {0}, last[STACK_KINDS] = {0}, emptied_under_another = 0;
  FOR_EACH (struct root, root, report->roots) {
    const struct walk *handler = root->walk;
    if (root->kind != ROOT_HANDLER)
      continue;
    if (handler->enables_interrupts || root->is_unmaskable)
      nested[SOFTWARE] = add_depths(nested[SOFTWARE], handler->depth[SOFTWARE]);
    else
      last[SOFTWARE] = MAX(last[SOFTWARE], handler->depth[SOFTWARE]);
    if (handler->enables_interrupts && !handler->empties_stack)
      nested[HARDWARE] = add_depths(nested[HARDWARE], root_levels(root));
    else
      last[HARDWARE] = MAX(last[HARDWARE], root_levels(root));
    if (handler->enables_interrupts)
      emptied_under_another = MAX(emptied_under_another, handler->emptied_levels);
    report->handler_levels = MAX(report->handler_levels, handler->emptied_levels);
  }
  for (enum stack_kind kind = 0; kind < STACK_KINDS; kind++)
    report->interrupt_depth[kind] = add_depths(nested[kind], last[kind]);
  if (emptied_under_another)
    report->handler_levels =
        MAX(report->handler_levels,
            add_depths(emptied_under_another, report->interrupt_depth[HARDWARE]));
}

static int own_depth(const struct root *root, enum stack_kind kind) {
  return kind == SOFTWARE ? root->walk->depth[SOFTWARE]
                          : MAX(root_levels(root), root->walk->emptied_levels);
}

static int total_depth(const struct report *report, const struct root *root, enum stack_kind kind) {
  int depth = add_depths(own_depth(root, kind), report->interrupt_depth[kind]);
  return kind == HARDWARE ? MAX(depth, report->handler_levels) : depth;
}

/* Returns the walk at which the path ends, or NULL if it runs in a circle. */
static const struct walk *append_path(GString *out, const struct graph *graph,
                                      const struct walk *walk, enum stack_kind kind) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (unsigned count = 0;; walk = walk->deepest[kind]->callee, count++) {
    bool is_last = !walk->deepest[kind] || !g_hash_table_add(seen, (void *)walk);
    if (count < MAX_NAMES_IN_PATH || is_last)
      g_string_append_printf(out, "%s%s", count > MAX_NAMES_IN_PATH ? "... > " : "",
                             code_name(graph, walk->routine->entry));
    if (is_last)
      return walk->deepest[kind] ? NULL : walk;
    if (count < MAX_NAMES_IN_PATH)
      g_string_append(out, walk->deepest[kind]->step->calls_through_pointer ? " > (a pointer) > "
                                                                            : " > ");
  }
}

static void append_depth(GString *out, int depth) {
  if (depth == UNBOUNDED)
    g_string_append_printf(out, " %9s", "unbounded");
  else
    g_string_append_printf(out, " %9d", depth);
}

static void write_row(struct report *report, const struct root *root) {
  static const char *const kinds[] = {"main", "task", "pointer", "handler"};
  g_string_append_printf(report->table, "%-8s %-24s", kinds[root->kind], root->name);
  for (enum stack_kind kind = 0; kind < STACK_KINDS; kind++) {
    append_depth(report->table, own_depth(root, kind));
    if (root->kind == ROOT_HANDLER)
      g_string_append_printf(report->table, " %9s", "-");
    else
      append_depth(report->table, total_depth(report, root, kind));
  }
  g_string_append(report->table, "   ");
  append_path(report->table, report->graph, root->walk, SOFTWARE);
  bool nests = root->kind == ROOT_HANDLER && root->walk->enables_interrupts;
  g_string_append(report->table, nests ? " (enables interrupts)\n" : "\n");
}

static void write_table(struct report *report) {
  g_string_append_printf(
      report->table,
      "\nWORST-CASE STACK DEPTH\n\n"
      "The software stack has %u words, and the hardware stack %d levels. \"total\" adds the\n"
      "handlers, if none of them interrupts itself.\n\n"
      "                                     software words     hardware levels\n"
      "kind     name                           own     total       own     total   deepest calls\n"
      "-------- ------------------------ --------- --------- --------- ---------   -------------\n",
      report->graph->link->stack_words, ISA_STACK_LEVELS);
  FOR_EACH (struct root, root, report->roots)
    write_row(report, root);
  g_string_append_c(report->table, '\n');
}

static const char *const stack_names[STACK_KINDS] = {"software", "hardware"};

static void warn_unbounded(struct report *report, const struct root *root, enum stack_kind kind) {
  g_autoptr(GString) path = g_string_new(NULL);
  const struct walk *last = append_path(path, report->graph, root->walk, kind);
  diag_warning(report->graph->link->diag, NOWHERE, "the %s stack of %s cannot be bounded: %s: %s",
               stack_names[kind], root->name, path->str,
               last && last->trouble ? last->trouble : "recursion");
}

static void warn_overflow(struct report *report, const struct root *root, enum stack_kind kind,
                          int capacity) {
  struct diagnostics *diag = report->graph->link->diag;
  int own = own_depth(root, kind), total = total_depth(report, root, kind);
  if (total == UNBOUNDED ? own <= capacity : total <= capacity)
    return;
  total = total == UNBOUNDED ? own : total;
  g_autoptr(GString) path = g_string_new(NULL);
  append_path(path, report->graph, root->walk, kind);
  diag_warning(diag, NOWHERE, "the %s stack can overflow: %s may need %d %s%s, and it has %d",
               stack_names[kind], root->name, total, kind == SOFTWARE ? "words" : "levels",
               total > own ? " with interrupts" : "", capacity);
  diag_note(diag, NOWHERE, "the deepest calls are %s", path->str);
}

/* Only main's stack has a size that the linker knows. Without one, AR1 is just a register. */
static void warn(struct report *report, const struct root *root) {
  const struct link *link = report->graph->link;
  bool has_software_stack = link->stack.filler != NULL;
  bool is_unbounded = has_software_stack && own_depth(root, SOFTWARE) == UNBOUNDED;
  if (is_unbounded)
    warn_unbounded(report, root, SOFTWARE);
  else if (has_software_stack && root->kind == ROOT_MAIN)
    warn_overflow(report, root, SOFTWARE, (int)link->stack_words);
  if (own_depth(root, HARDWARE) == UNBOUNDED && !is_unbounded)
    warn_unbounded(report, root, HARDWARE);
  else if (own_depth(root, HARDWARE) != UNBOUNDED && root->kind != ROOT_HANDLER)
    warn_overflow(report, root, HARDWARE, ISA_STACK_LEVELS);
}

/* Main is the first root. There are none if the program has no known start. */
static struct report analyse(struct graph *graph) {
  struct report report = {graph, .roots = arena_ptr_array(graph->arena)};
  bounds_find(graph);
  FOR_EACH (struct root, root, graph->roots)
    if (root->kind == ROOT_MAIN ||
        (report.roots->len && root->kind <= ROOT_HANDLER &&
         (root->kind == ROOT_HANDLER || !code_is_runtime(root->walk->routine->entry))))
      g_ptr_array_add(report.roots, root);
  add_up_handlers(&report);
  return report;
}

const char *stacks_check(struct graph *graph) {
  struct report report = analyse(graph);
  if (!report.roots->len)
    return "";
  g_autoptr(GString) table = report.table = g_string_new(NULL);
  write_table(&report);
  FOR_EACH (struct root, root, report.roots) {
    if (root->kind != ROOT_POINTER)
      warn(&report, root);
  }
  return arena_strdup(graph->arena, table->str);
}

void stacks_choose_size(struct graph *graph) {
  struct elastic *stack = &graph->link->stack;
  if (!stack->filler || !stack->may_shrink)
    return;
  struct report report = analyse(graph);
  if (!report.roots->len)
    return;
  int own = own_depth(report.roots->pdata[0], SOFTWARE);
  int total = total_depth(&report, report.roots->pdata[0], SOFTWARE);
  if (own == UNBOUNDED)
    return;
  stack->least_words =
      total == UNBOUNDED ? MAX((unsigned)own, stack->least_words) : (unsigned)total;
  stack->wanted_words = MAX(stack->wanted_words, stack->least_words + STACK_MARGIN_WORDS);
}

unsigned stacks_needed_words(struct graph *graph) {
  struct report report = analyse(graph);
  bool has_handler = false;
  FOR_EACH (struct root, root, report.roots) {
    bool is_handler = root->kind == ROOT_HANDLER;
    if (root->kind == ROOT_TASK || root->walk->is_guessed ||
        (is_handler && root->walk->enables_interrupts))
      return 0;
    has_handler |= is_handler;
  }
  const struct root *main_root = report.roots->len ? report.roots->pdata[0] : NULL;
  if (!main_root || graph->has_unknown_handler ||
      (main_root->walk->enables_interrupts && !has_handler))
    return 0;
  int words = total_depth(&report, main_root, SOFTWARE);
  return words == UNBOUNDED ? 0 : words;
}
