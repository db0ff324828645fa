/* Unrolling of innermost counted loops. BANZ takes four cycles, often more than the body.
 *
 * The turns that do not fill a pass come first, in straight code: a known number as it is, an
 * unknown one in runs of 1, 2, 4 and 8 turns, each skipped unless its bit of the count is set. */
#include "loop.h"

#include <math.h>

/* Sizes are in instructions, roughly. */
enum { MAX_FACTOR = 16, MAX_STRIDING_FACTOR = 4, TOO_LARGE = 1000 };
enum { MAX_MEASURED_FACTOR = 32, MAX_MEASURED_SIZE = 400 };

struct unrolling {
  struct loop_job *job;
  struct builder b;
  GPtrArray *carried; /* the phis, then the other values that are used after the loop */
  GPtrArray *state;   /* what each of them is after the turns so far */
  unsigned phi_count;
};

static unsigned node_size(const struct loop_job *job, struct node *node) {
  if (!node->uses && !node_is_pinned(node))
    return 0;
  switch (node->op) {
  case OP_PHI:
  case OP_LOAD:
  case OP_SEXT:
  case OP_ZEXT:
  case OP_LO:
  case OP_HI:
  case OP_JUMP:
    return 0;
  case OP_BRANCH:
    return node->block == job->counting ? 0 : 3;
  case OP_ADD:
    return !step_of_phi(job, arg(node, 0));
  case OP_STORE:
    return 2 * arg(node, 1)->words;
  case OP_LOAD_PROGRAM:
    return 3;
  case OP_SELECT:
  case OP_MIN:
  case OP_MAX:
    return 6;
  case OP_UDIV:
  case OP_UREM:
    return node->words == 1 && arg(node, 1)->op == OP_CONST ? 4 : TOO_LARGE;
  default:
    if (node->op == OP_MUL && node->words == 2)
      return 16;
    if (node->symbol || node_is_pinned(node) || is_division(node))
      return TOO_LARGE;
    return node != arg(job->counting->last_node, 0);
  }
}

/* Whether the blocks of the loop have no cycle but that through the latch. */
static bool is_acyclic(const struct loop *loop) {
  FOR_EACH (struct block, block, loop->blocks) {
    FOR_EACH (struct block, from, block->predecessors) {
      if (block != loop->header && from->index >= block->index)
        return false;
    }
  }
  return true;
}

/* 0 if the loop is not to be unrolled. */
static unsigned body_size(const struct loop_job *job) {
  const struct loop *loop = job->loop;
  if (job->counting != loop->latch || loop->exit_count != 1 || loop->header->most_runs ||
      loop->header->stays_rolled || !is_acyclic(loop))
    return 0;
  unsigned size = 0;
  bool is_volatile = false, has_stream = false;
  FOR_EACH (struct block, block, loop->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      size += node_size(job, node);
      is_volatile |= node->is_volatile;
      has_stream |=
          (node->op == OP_LOAD || node->op == OP_STORE) && !is_invariant(job, arg(node, 0));
    }
  }
  /* A loop that goes back to the same volatile words may be there to take time. */
  return is_volatile && !has_stream ? 0 : size;
}

static struct node *copy_of(GHashTable *copies, struct node *node) {
  struct node *copy = g_hash_table_lookup(copies, node);
  return copy ? copy : node;
}

/* A phi within the body, all of whose predecessors have been copied. */
static struct node *copy_phi(struct unrolling *u, GHashTable *copies, struct node *phi) {
  struct node *copy = phi_new(u->b.fn, u->b.block, phi->words);
  copy->is_pointer = phi->is_pointer;
  FOR_EACH (struct block, from, phi->block->predecessors)
    set_arg(copy, predecessor_index(u->b.block, g_hash_table_lookup(copies, from)),
            copy_of(copies, arg(phi, from_index)));
  return copy;
}

static void copy_block(struct unrolling *u, GHashTable *copies, struct block *block) {
  const struct loop *loop = u->job->loop;
  unsigned phi_count = 0;
  u->b.block = g_hash_table_lookup(copies, block);
  FOR_LIST (struct node, node, block->first_node) {
    struct node *arguments[3];
    if (node->op == OP_PHI) {
      g_hash_table_insert(copies, node,
                          block == loop->header ? u->state->pdata[phi_count++]
                                                : copy_phi(u, copies, node));
    } else if (node != loop->latch->last_node && (node->uses || node_is_pinned(node))) {
      assert(node->argument_count <= G_N_ELEMENTS(arguments));
      for (unsigned i = 0; i < node->argument_count; i++)
        arguments[i] = copy_of(copies, arg(node, i));
      g_hash_table_insert(copies, node, node_clone(&u->b, node, arguments));
    }
  }
  if (block == loop->latch)
    return;
  u->b.block->likelihood = block->likelihood;
  FOR_EACH (struct block, to, block->successors)
    edge_add(u->b.block, g_hash_table_lookup(copies, to));
  for (unsigned i = 0; i < block->ways->len; i++)
    *way_at(u->b.block, i) = *way_at(block, i);
}

/* Ends in the copy of the latch, which comes last. */
static void add_turn(struct unrolling *u) {
  const struct loop *loop = u->job->loop;
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL); /* of nodes and blocks */
  FOR_EACH (struct block, block, loop->blocks)
    g_hash_table_insert(copies, block, block == loop->header ? u->b.block : cfg_add_block(u->b.fn));
  FOR_EACH (struct block, block, loop->blocks)
    copy_block(u, copies, block);
  FOR_EACH (struct node, node, u->carried)
    u->state->pdata[node_index] =
        copy_of(copies, node_index < u->phi_count ? arg(node, u->job->back) : node);
}

static void add_turns(struct unrolling *u, unsigned count) {
  while (count--)
    add_turn(u);
}

/* Goes on in `block`, whose last predecessor is the code so far. For the others, the state is
 * `other`. */
static void join_state(struct unrolling *u, struct block *block, const GPtrArray *other) {
  FOR_EACH (struct node, value, u->state) {
    struct node *phi = phi_new(u->b.fn, block, value->words);
    phi->is_pointer = ((struct node *)u->carried->pdata[value_index])->is_pointer;
    set_arg(phi, 0, other->pdata[value_index]);
    set_arg(phi, block->predecessors->len - 1, value);
    u->state->pdata[value_index] = phi;
  }
  u->b.block = block;
}

/* The way of the old latch that stays in the loop, or the one that leaves it. */
static const struct way *old_way(const struct unrolling *u, bool stays) {
  const struct loop *loop = u->job->loop;
  return way_at(loop->latch, (successor(loop->latch, 0) == loop->header) != stays);
}

static void add_loop(struct unrolling *u, struct node *last_pass, unsigned factor) {
  struct function *fn = u->b.fn;
  struct block *header = cfg_add_block(fn), *after = cfg_add_block(fn);
  end_with_jump(fn, u->b.block, header);
  struct builder before = builder_at_end(fn, u->b.block);
  join_state(u, header, u->state);
  g_autoptr(GPtrArray) phis = g_ptr_array_copy(u->state, NULL, NULL);
  add_turns(u, factor);
  end_with_count(&before, &u->b, last_pass);
  edge_add(u->b.block, header);
  edge_add(u->b.block, after);
  if (last_pass->op != OP_CONST) {
    double turns =
        old_way(u, false)->weight ? old_way(u, true)->weight / old_way(u, false)->weight + 1 : 0;
    way_at(u->b.block, 0)->weight = turns ? MAX(turns / factor - 1, 0.1) : 0;
    way_at(u->b.block, 1)->weight = turns > 0;
    for (unsigned i = 0; i < 2; i++)
      way_count(fn->arena, way_at(u->b.block, i), old_way(u, true)->tallies, factor);
  }
  FOR_EACH (struct node, phi, phis)
    phi_append_arg(fn, phi, u->state->pdata[phi_index]);
  header->trip_count = last_pass->op == OP_CONST ? last_pass->value + 1 : 0;
  header->is_optimized = true;
  u->b.block = after;
}

/* A profile still gets the loop's turns and exits, from the test that has just been added. */
static void count_turns(struct unrolling *u, unsigned turns, bool is_last) {
  struct arena *arena = u->b.fn->arena;
  if (turns)
    way_count(arena, way_at(u->b.block, 0), old_way(u, true)->tallies, turns);
  for (unsigned i = 0; is_last && i < 2; i++)
    for (const struct tally *it = old_way(u, false)->tallies; it; it = it->next)
      if (!old_way(u, true)->tallies ||
          strcmp(it->counter, old_way(u, true)->tallies->counter) != 0)
        way_count(arena, way_at(u->b.block, i), &(struct tally){it->counter, 1, NULL}, 1);
}

/* Adds `turns` turns, or a loop of passes of so many, if `condition` holds. */
static void add_if(struct unrolling *u, struct node *condition, unsigned turns, bool loops) {
  struct function *fn = u->b.fn;
  struct block *then = cfg_add_block(fn), *join = cfg_add_block(fn);
  g_autoptr(GPtrArray) skipped = g_ptr_array_copy(u->state, NULL, NULL);
  end_with_branch(&u->b, condition, then, join);
  count_turns(u, loops ? 0 : turns, loops);
  u->b.block = then;
  if (loops)
    add_loop(u, build_k(&u->b, OP_UDIV, build_k(&u->b, OP_SUB, u->job->last, turns - 1), turns),
             turns);
  else
    add_turns(u, turns);
  end_with_jump(fn, u->b.block, join);
  join_state(u, join, skipped);
}

static void add_unknown_count(struct unrolling *u, unsigned factor) {
  struct node *last = u->job->last, *turns = build_k(&u->b, OP_ADD, last, 1);
  for (unsigned run = 1; run < factor; run *= 2)
    add_if(u, build_k(&u->b, OP_NE, build_k(&u->b, OP_AND, turns, run), 0), run, false);
  add_if(u, build_k(&u->b, OP_UGE, last, factor - 1), factor, true);
}

static void add_known_count(struct unrolling *u, unsigned turns, unsigned factor) {
  if (turns < 2 * factor) {
    add_turns(u, turns);
    return;
  }
  unsigned best = factor;
  for (unsigned other = factor; !u->b.fn->heat && other > factor * 5 / 8; other--) {
    if (other + turns % other < best + turns % best - best / 4)
      best = other;
  }
  add_turns(u, turns % best);
  add_loop(u, constant_node(u->b.fn, 1, turns / best - 1), best);
}

/* Where the state has the value that `node` had on the last turn. */
static unsigned carry(struct unrolling *u, struct node *node) {
  FOR_EACH (struct node, phi, u->carried) {
    if (phi->op == OP_PHI && phi_index < u->phi_count && arg(phi, u->job->back) == node)
      return phi_index;
  }
  g_ptr_array_add(u->carried, node);
  g_ptr_array_add(u->state, undefined_node(u->b.fn, node->words));
  return u->state->len - 1;
}

/* Only in a loop does AR0 step a pointer by a variable. */
static bool has_variable_stride(const struct loop_job *job) {
  for (struct node *phi = job->loop->header->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *step = phi->is_pointer ? step_of_phi(job, phi) : NULL;
    if (step && step->block)
      return true;
  }
  return false;
}

static bool can_stride_through(unsigned turns, unsigned factor) {
  return turns % factor == 0 && turns / factor >= MIN_STRIDING_PASSES;
}

/* In words, as are the cycles at the loop's heat: what unrolling adds, and the BANZ that stay. */
static double measured_cost(const struct loop_job *job, unsigned size, double turns,
                            unsigned factor) {
  enum { COUNTER_WORDS = 4, TEST_WORDS = 5, COUNT_WORDS = 6 };
  double heat = job->fn->heat * job->loop->preheader->frequency;
  double branch = heat * op_cycles(ISA_BANZ);
  unsigned all = (unsigned)turns;
  if (factor == 1)
    return branch * turns;
  if (job->last->op != OP_CONST)
    return (2 * factor - 2) * size + branch * turns / factor +
           (g_bit_storage(factor) * TEST_WORDS + COUNT_WORDS) * (1 + heat);
  if (factor == all) /* constant addresses save about a cycle a turn, too */
    return (double)(factor - 1) * size - COUNTER_WORDS - heat * turns;
  unsigned passes = all / factor;
  return passes < 2 ? HUGE_VAL : (factor - 1 + all % factor) * size + branch * passes;
}

/* With a profile: the factor of the least cost. */
static unsigned choose_measured_factor(const struct loop_job *job, unsigned size) {
  const struct loop *loop = job->loop;
  bool is_known = job->last->op == OP_CONST, strides = has_variable_stride(job);
  if (!is_known && loop->blocks->len > 1)
    return 0;
  double turns =
      is_known ? job->last->value + 1 : loop->header->frequency / loop->preheader->frequency;
  unsigned best = 1, limit = MIN(MAX_MEASURED_FACTOR, MAX_MEASURED_SIZE / size);
  for (unsigned factor = 2; factor <= limit && factor <= turns; factor += is_known ? 1 : factor) {
    bool can_stride =
        is_known ? can_stride_through((unsigned)turns, factor) : factor <= MAX_STRIDING_FACTOR;
    if ((!strides || can_stride) &&
        measured_cost(job, size, turns, factor) < measured_cost(job, size, turns, best))
      best = factor;
  }
  return best;
}

/* How many turns make a pass. Straight code may be twice as long, as it needs no counter. */
static unsigned choose_factor(const struct loop_job *job) {
  unsigned size = body_size(job), budget = job->fn->module->options->unrolled_size;
  if (job->fn->prefers_size || job->fn->is_lean || !size || !budget)
    return 0;
  if (job->fn->heat)
    return choose_measured_factor(job, size);
  if (size > budget)
    return 0;
  unsigned factor = MIN(MAX_FACTOR, 1u << (g_bit_storage(budget / size) - 1));
  bool strides = has_variable_stride(job);
  /* An unknown count takes three copies at the least, and tests. */
  if (job->last->op != OP_CONST && (3 * size > budget || job->loop->blocks->len > 1))
    return 0;
  if (job->last->op != OP_CONST)
    return strides ? MIN(factor, MAX_STRIDING_FACTOR) : factor;
  unsigned turns = job->last->value + 1;
  if (strides) {
    while (factor && !can_stride_through(turns, factor))
      factor--;
    return factor;
  }
  return turns * size <= 2 * budget ? turns : size <= 2 ? 2 * factor : factor;
}

bool unroll(struct loop_job *job) {
  struct function *fn = job->fn;
  unsigned factor = choose_factor(job);
  if (factor < 2)
    return false;
  struct block *body = job->loop->header, *latch = job->loop->latch;
  g_autoptr(GPtrArray) carried = g_ptr_array_new();
  g_autoptr(GPtrArray) state = g_ptr_array_new();
  struct unrolling u = {
      job, {fn, cfg_add_block(fn), NULL, latch->last_node->line}, carried, state, 0};
  for (struct node *phi = body->first_node; phi->op == OP_PHI; phi = phi->next, u.phi_count++) {
    g_ptr_array_add(carried, phi);
    g_ptr_array_add(state, arg(phi, job->entry));
  }
  g_autofree unsigned *places = g_new(unsigned, job->escapes->len);
  for (unsigned i = 0; i < job->escapes->len; i++)
    places[i] = carry(&u, used_value(g_array_index(job->escapes, struct use, i)));

  struct block *first = u.b.block;
  if (job->last->op == OP_CONST)
    add_known_count(&u, job->last->value + 1, factor);
  else
    add_unknown_count(&u, factor);
  for (unsigned i = 0; i < job->escapes->len; i++) {
    struct use use = g_array_index(job->escapes, struct use, i);
    set_arg(use.user, use.index, state->pdata[places[i]]);
  }
  end_with_jump(fn, u.b.block,
                edge_split(fn, latch, successor(latch, successor(latch, 0) == body)));
  edge_redirect(job->loop->preheader, body, first);
  return true;
}
