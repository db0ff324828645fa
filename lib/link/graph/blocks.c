/* Basic blocks and loops. The loops are Bourdoncle's (1993): each cycle of the graph is one, and so
 * is each cycle that is left within it when its header is taken out. That covers goto too. */
#include "graph.h"

#include "c2xx/components.h"

/* So that a stretch with interrupts off consists of whole blocks. */
static bool ends_block(const struct step_of_code *step) {
  return isa_forms[step->instruction.op].writes & (ISA_RES_PC | ISA_RES_INTM) || !step->edges;
}

static GPtrArray *cut_blocks(struct arena *arena, const struct routine *routine) {
  g_autofree bool *is_leader = g_new0(bool, routine->steps->len + 1);
  g_autofree bool *is_reached = g_new0(bool, routine->steps->len + 1);
  is_leader[0] = true;
  FOR_EACH (struct step_of_code, step, routine->steps)
    for (const struct edge *edge = step->edges; edge; edge = edge->next)
      if (edge->to) {
        is_leader[edge->to->index] |= ends_block(step) || is_reached[edge->to->index];
        is_reached[edge->to->index] = true;
      }
  GPtrArray *blocks = arena_ptr_array(arena);
  g_autoptr(GPtrArray) steps = g_ptr_array_new();
  FOR_EACH (struct step_of_code, leader, routine->steps) {
    if (!is_leader[leader->index])
      continue;
    struct block *block = ARENA_NEW(arena, struct block);
    g_ptr_array_set_size(steps, 0);
    for (struct step_of_code *step = leader;; step = step->edges->to) {
      g_ptr_array_add(steps, step);
      step->block = block;
      if (ends_block(step) || is_leader[step->edges->to->index])
        break;
    }
    block->steps = (struct step_of_code **)arena_copy(arena, (void *)steps->pdata,
                                                      steps->len * sizeof(void *));
    block->step_count = steps->len;
    g_ptr_array_add(blocks, block);
  }
  return blocks;
}

static void list_next_blocks(void *block, GPtrArray *successors) {
  for (const struct edge *edge = block_last(block)->edges; edge; edge = edge->next)
    if (edge->to)
      g_ptr_array_add(successors, edge->to->block);
}

static void append_block(struct routine *routine, struct block *block) {
  block->index = routine->blocks->len;
  g_ptr_array_add(routine->blocks, block);
}

static bool leads_to(const struct block *block, const struct block *target) {
  for (const struct edge *edge = block_last(block)->edges; edge; edge = edge->next)
    if (edge->to && edge->to->block == target)
      return true;
  return false;
}

/* Whether a path within the cycle goes from one block to the other without passing the first. */
static bool comes_before(const GPtrArray *cycle, struct block *from, const struct block *to) {
  g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  for (guint i = 1; i < cycle->len; i++)
    g_hash_table_add(left, cycle->pdata[i]);
  g_ptr_array_add(reached, from);
  FOR_EACH (struct block, block, reached)
    for (const struct edge *edge = block_last(block)->edges; edge; edge = edge->next)
      if (edge->to && g_hash_table_remove(left, edge->to->block))
        g_ptr_array_add(reached, edge->to->block);
  return g_ptr_array_find(reached, to, NULL);
}

/* A loop that waits may start where the loop around it does. A bound that is stated there is the
 * inner one's, so the outer one takes its last block for its header. Returns the header's index. */
static guint choose_header(const struct graph *graph, const GPtrArray *cycle) {
  const struct block *first = cycle->pdata[0];
  if (!stated_is_in(graph, first))
    return 0;
  FOR_EACH (struct block, outer, cycle)
    FOR_EACH (struct block, inner, cycle)
      if (inner != outer && leads_to(outer, first) && leads_to(inner, first) &&
          comes_before(cycle, inner, outer) && !comes_before(cycle, outer, inner))
        return outer_index;
  return 0;
}

/* Blocks are in the order in which the walk found them, so the first of a cycle is a way into it.
 */
static void order_blocks(const struct graph *graph, struct routine *routine,
                         const GPtrArray *blocks) {
  struct arena *arena = graph->arena;
  const GPtrArray *components = find_components(arena, blocks, list_next_blocks);
  FOR_EACH_REVERSE (struct component, component, components) {
    guint header_index = choose_header(graph, component->members);
    struct block *header = g_ptr_array_remove_index(component->members, header_index);
    append_block(routine, header);
    if (!component->is_cycle)
      continue;
    struct loop *loop = ARENA_NEW(arena, struct loop);
    *loop = (struct loop){.index = routine->loops->len,
                          .first = header->index,
                          .is_entered_midway = header_index > 0,
                          .stated_repeats = UINT32_MAX,
                          .outer = header->loop,
                          .exits = arena_array(arena, sizeof(unsigned))};
    g_ptr_array_add(routine->loops, loop);
    header->loop = loop;
    FOR_EACH (struct block, block, component->members)
      block->loop = loop;
    order_blocks(graph, routine, component->members);
    loop->end = routine->blocks->len;
  }
}

static void add_exit(struct loop *loop, unsigned target) {
  for (guint i = 0; i < loop->exits->len; i++)
    if (g_array_index(loop->exits, unsigned, i) == target)
      return;
  g_array_append_val(loop->exits, target);
}

void blocks_find(struct graph *graph, struct routine *routine) {
  if (routine->blocks)
    return;
  routine->blocks = arena_ptr_array(graph->arena);
  routine->loops = arena_ptr_array(graph->arena);
  routine->edges = arena_ptr_array(graph->arena);
  order_blocks(graph, routine, cut_blocks(graph->arena, routine));
  FOR_EACH (struct block, block, routine->blocks)
    for (struct edge *edge = block_last(block)->edges; edge; edge = edge->next) {
      edge->index = routine->edges->len;
      g_ptr_array_add(routine->edges, edge);
      for (struct loop *loop = block->loop;
           loop && !loop_holds(loop, edge->to) && (edge->to || edge->returns); loop = loop->outer)
        add_exit(loop, edge->to ? edge->to->block->index : routine->blocks->len);
    }
  stated_apply(graph, routine);
}
