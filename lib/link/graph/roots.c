/* Where a program is entered: at its start, its vectors, and the functions whose address it takes.
 */
#include "graph.h"

#include "c2xx/semihost.h"
#include "sections.h"
#include "symbols.h"

enum { MAX_STEPS = 1 << 23 };

static struct root *add_root(struct graph *graph, enum root_kind kind, struct position entry) {
  struct walk *walk = walk_routine(graph, entry, STACK_POINTER);
  FOR_EACH (struct root, root, graph->roots)
    if (root->walk == walk)
      return root;
  struct root *root = ARENA_NEW(graph->arena, struct root);
  *root = (struct root){.kind = kind, .name = code_name(graph, entry), .walk = walk};
  g_ptr_array_add(graph->roots, root);
  return root;
}

static bool is_branch(struct position at) {
  struct isa_instruction instruction;
  return code_decode(at, &instruction) && instruction.op == ISA_B;
}

/* A slot that branches to itself, or to the reset code, has no handler. */
static void add_handler(struct graph *graph, unsigned vector, struct position start) {
  const struct link *link = graph->link;
  struct position slot = code_at_address(link, vector * VECTOR_WORDS);
  if (!is_branch(slot)) {
    graph->has_unknown_handler |= slot.section == code_at_address(link, 0).section;
    return;
  }
  struct position handler = code_target(link, slot);
  if (!handler.section || position_equals(handler, slot) || position_equals(handler, start))
    return;
  struct root *root = add_root(graph, ROOT_HANDLER, handler);
  root->is_unmaskable |= vector == NMI_VECTOR;
  if (!root->slot) {
    root->slot = walk_routine(graph, slot, STACK_POINTER)->routine;
    root->slot->is_handler = root->walk->routine->is_handler = true;
    root->vector = vector;
  }
}

static void add_handlers(struct graph *graph, struct position start) {
  const struct input_section *vectors = code_at_address(graph->link, 0).section;
  bool has_vectors = vectors && !section_is(vectors, ".text");
  for (unsigned vector = 1; has_vectors && vector <= NMI_VECTOR; vector++)
    if (vector <= INTERRUPT_LEVELS || vector == NMI_VECTOR)
      add_handler(graph, vector, start);
}

/* Enters the steps of the routines from `first` on in the table of what is covered. */
static void cover(struct graph *graph, unsigned *first) {
  for (; *first < graph->routines->len; ++*first) {
    const struct routine *routine = graph->routines->pdata[*first];
    FOR_EACH (struct step_of_code, step, routine->steps)
      g_hash_table_add(graph->covered, position_key(step->at));
  }
}

/* A constant table in program space has a label and an address too, but does not run like code. */
static bool is_code(struct graph *graph, struct position at) {
  const struct coff_symbol *label = g_hash_table_lookup(graph->labels, position_key(at));
  if (at.section->object->is_compiled && !code_is_compiled_function(at))
    return false;
  return !walk_routine(graph, at, STACK_POINTER)->routine->looks_like_data ||
         (label && coff_outer_derivation(label->type) == COFF_FUNCTION_OF);
}

/* A label that the code is seen to reach through a table of its own is no function. */
static void add_taken(struct graph *graph) {
  for (guint i = 0; i < graph->taken->len; i++) {
    struct position entry = g_array_index(graph->taken, struct position, i);
    if (g_hash_table_contains(graph->tabled, position_key(entry)) &&
        !code_starts_function(graph, entry))
      continue;
    if (!is_code(graph, entry)) {
      graph->has_unknown_target |=
          code_starts_function(graph, entry) && !coff_section_subject(entry.section->name);
      continue;
    }
    struct walk *walk = walk_routine(graph, entry, STACK_POINTER);
    walk->routine->is_taken = true;
    add_root(graph, walk->outcomes->len ? ROOT_POINTER : ROOT_TASK, entry);
  }
}

static bool may_be_vector(struct position at) {
  return !at.section->object->is_compiled && !section_is(at.section, ".text") && is_branch(at) &&
         !relocation_find(at.section, at.offset_words) &&
         code_referred_by(position_after(at, 1)).section;
}

static void add_strays(struct graph *graph, const struct input_section *section,
                       unsigned *covered_count) {
  for (struct position at = {section, 0}; code_is_at(at); at.offset_words++) {
    bool is_covered = g_hash_table_contains(graph->covered, position_key(at));
    if (!is_covered && may_be_vector(at))
      add_root(graph, ROOT_STRAY_VECTOR, at);
    else if (code_starts_function(graph, at) &&
             !g_hash_table_contains(graph->routines_by_entry, position_key(at)) &&
             is_code(graph, at))
      add_root(graph, ROOT_UNUSED, at);
    cover(graph, covered_count);
  }
}

static void mark_used(struct graph *graph) {
  g_autoptr(GPtrArray) used = g_ptr_array_new();
  FOR_EACH (struct root, root, graph->roots) {
    g_ptr_array_add(used, root->walk->routine);
    g_ptr_array_add(used, root->slot ? root->slot : root->walk->routine);
  }
  FOR_EACH (struct routine, routine, used) {
    if (routine->is_used)
      continue;
    routine->is_used = true;
    routine->returns_twice = g_str_has_suffix(code_name(graph, routine->entry), "_setjmp");
    FOR_EACH (struct step_of_code, step, routine->steps) {
      struct routine *other = g_hash_table_lookup(graph->routines_by_entry, position_key(step->at));
      graph->has_op[step->instruction.op] = true;
      if (other && other != routine)
        other->is_run_into = true;
      if (step->callees)
        g_ptr_array_extend(used, step->callees, NULL, NULL);
    }
  }
}

struct graph *graph_recover(struct link *link) {
  struct arena *arena = link->arena;
  struct graph *graph = ARENA_NEW(arena, struct graph);
  *graph =
      (struct graph){.link = link,
                     .arena = arena,
                     .routines = arena_ptr_array(arena),
                     .walks = arena_ptr_array(arena),
                     .roots = arena_ptr_array(arena),
                     .labels = arena_table(arena, NULL, NULL),
                     .referred = arena_table(arena, NULL, NULL),
                     .taken = arena_array(arena, sizeof(struct position)),
                     .referred_by_program = arena_table(arena, NULL, NULL),
                     .tabled = arena_table(arena, NULL, NULL),
                     .stated = arena_table(arena, NULL, NULL),
                     .lines = arena_table(arena, NULL, NULL),
                     .covered = arena_table(arena, NULL, NULL),
                     .routines_by_entry = arena_table(arena, NULL, NULL),
                     .walks_by_entry = arena_table(arena, NULL, NULL),
                     .steps_by_routine = arena_table(arena, NULL, NULL),
                     .host_request = code_of_symbol(symbol_find(link, SEMIHOST_REQUEST_SYMBOL)),
                     .steps_left = MAX_STEPS};
  code_index(graph);
  stated_read(graph);
  struct position start = code_of_symbol(link->entry);
  if (!link->entry && link_has_vectors(link))
    start = code_at_address(link, 0);
  if (start.section) {
    struct root *root = add_root(graph, ROOT_MAIN, start);
    root->name = code_of_symbol(symbol_find(link, "_main")).section ? "_main" : root->name;
    add_handlers(graph, start);
  }
  add_taken(graph);
  unsigned covered_count = 0;
  cover(graph, &covered_count);
  FOR_EACH (struct input_section, section, link->sections)
    if (!section_is(section, ".cinit") && !section_is(section, ".switch") &&
        !section_is(section, ".const"))
      add_strays(graph, section, &covered_count);
  pointers_resolve(graph);
  mark_used(graph);
  return graph;
}

bool graph_has_other_stacks(const struct graph *graph) {
  bool has_others = !graph->link->stack.filler;
  FOR_EACH (struct root, root, graph->roots)
    has_others |= root->kind == ROOT_TASK;
  FOR_EACH (struct walk, walk, graph->walks)
    has_others |= walk->moves_stack && !code_is_runtime(walk->routine->entry);
  return has_others;
}
