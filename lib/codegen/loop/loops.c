/* The loop pass. It works from the inside out, in rounds, since a loop that becomes one instruction
 * or straight code leaves its accesses to the loop around it. */
#include "loop.h"

enum { MAX_ROUNDS = 8 };

/* Leads the edges into `header`, from inside its loop or from outside, through one new block. */
static void funnel(struct function *fn, struct block *header, bool from_inside) {
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  FOR_EACH (struct block, from, header->predecessors) {
    if (dominates(header, from) == from_inside)
      g_ptr_array_add(sources, from);
  }
  struct block *first = sources->pdata[0], *merged = edge_split(fn, first, header);
  merged->dominator_first = first->dominator_first; /* on the same side of the header */
  g_autoptr(GPtrArray) phis = g_ptr_array_new();
  for (struct node *phi = header->first_node; phi->op == OP_PHI; phi = phi->next) {
    unsigned index = predecessor_index(header, merged);
    g_ptr_array_add(phis, phi_new(fn, merged, phi->words));
    set_arg(phis->pdata[phis->len - 1], 0, arg(phi, index));
    set_arg(phi, index, phis->pdata[phis->len - 1]);
  }
  for (unsigned i = 1; i < sources->len; i++) {
    struct node *outer = header->first_node;
    FOR_EACH (struct node, phi, phis) {
      phi_append_arg(fn, phi, arg(outer, predecessor_index(header, sources->pdata[i])));
      outer = outer->next;
    }
    if (((struct block *)sources->pdata[i])->successors->len > 1)
      sources->pdata[i] = edge_split(fn, sources->pdata[i], header);
    edge_redirect(sources->pdata[i], header, merged);
  }
}

static void give_loops_preheaders(struct function *fn) {
  unsigned count = fn->block_count;
  FOR_EACH (struct loop, loop, fn->loops) {
    if (!loop->latch)
      funnel(fn, loop->header, true);
    if (!loop->preheader)
      funnel(fn, loop->header, false);
  }
  if (fn->block_count != count)
    simplify(fn);
}

/* For each loop, by its header's index: the uses outside it of values from its own blocks. */
static GPtrArray *find_escapes(struct function *fn) {
  GPtrArray *escapes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (unsigned i = 0; i < fn->blocks->len; i++)
    g_ptr_array_add(escapes, g_array_new(FALSE, FALSE, sizeof(struct use)));
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      for (struct use use = {node, 0}; use.index < node->argument_count; use.index++) {
        struct block *home = used_value(use)->block;
        if (home && home->loop && !loop_contains(home->loop, block))
          g_array_append_val(escapes->pdata[home->loop->header->index], use);
      }
    }
  }
  return escapes;
}

static void optimize_loop(struct function *fn, struct loop *loop, GArray *escapes) {
  unsigned back = predecessor_index(loop->header, loop->latch);
  struct loop_job job = {fn,   loop, builder_at_end(fn, loop->preheader), 1 - back, back, escapes,
                         NULL, NULL};
  hoist_invariants(fn, loop);
  expect_records_to_stand(&job);
  restore_two_turn_counters(&job);
  find_last_turn(&job);
  bool is_one_block = job.last && loop->blocks->len == 1 && !loop->header->most_runs;
  if (is_one_block && (replace_idiom(&job) || split_at_ring_end(&job)))
    return;
  if (job.last && job.last->op == OP_CONST)
    loop->header->trip_count = job.last->value + 1;
  if (job.last && loop->exit_count == 1)
    replace_exit_values(&job, false);
  walk_pointers(&job);
  make_cursors(&job);
  if (job.last)
    bound_counters(&job);
  if (!job.last || !(unroll(&job) || count_down(&job)))
    test_next_value(&job);
}

/* Optimizing a loop makes new uses of the values before it, which the escapes of an earlier loop
 * would lack; so earlier loops go first. */
static bool optimize_round(struct function *fn) {
  g_autoptr(GPtrArray) ready = g_ptr_array_new();
  g_autofree bool *waits = g_new0(bool, fn->blocks->len);
  FOR_EACH (struct loop, loop, fn->loops) {
    if (loop->header->is_optimized || !loop->preheader || !loop->latch)
      continue;
    if (!waits[loop->header->index])
      g_ptr_array_add(ready, loop);
    if (loop->parent)
      waits[loop->parent->header->index] = true;
  }
  g_autoptr(GPtrArray) escapes = find_escapes(fn);
  FOR_EACH_REVERSE (struct loop, loop, ready) {
    loop->header->is_optimized = true;
    optimize_loop(fn, loop, escapes->pdata[loop->header->index]);
  }
  return ready->len;
}

void optimize_loops(struct function *fn) {
  for (unsigned round = 0; fn->optimizes && fn->loops->len && round < MAX_ROUNDS; round++) {
    give_loops_preheaders(fn);
    if (!optimize_round(fn))
      break;
    simplify(fn);
  }
  fuse_delay_lines(fn);
  split_long_runs(fn);
}
