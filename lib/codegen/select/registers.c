/* Gives address registers, and T, to webs. A web may have one in a loop, between calls, or wherever
 * it is live, and may be in memory too. Each such proposal is tried: the search prices the blocks
 * that it bears on, and it stays if they get cheaper. The hottest go first.
 *
 * Any assignment is valid, since a block loads and stores whatever its borders ask for. */
#include "search.h"

#include <math.h>
#include <string.h>

enum { ENOUGH_FREE_REGISTERS = 3, TRIALS_PER_BLOCK = 12, SPARE_TRIALS = 400, MANY_ROOTS = 6 };
/* In a private function: what a caller pays, over all, for one more register that it loses. */
static const double CALLERS_SHARE = 0.3;

struct proposal {
  struct web *web;
  GPtrArray *borders;
  bool is_for_t;
  double weight, density;
};

/* How a block uses a web. */
struct use {
  struct block *block;
  double as_pointer, as_factor;
};

struct allocator {
  struct selector *s;
  double *costs;       /* by block, as things stand; NAN until it is priced */
  unsigned *clobbered; /* by block: the registers that its calls change */
  GArray **uses;       /* by web, of struct use */
  GArray *proposals;
  unsigned *marks, mark; /* by border */
  unsigned *block_marks;
  int trials_left;
};

double cost_of_opening(const struct function *fn, int reg) {
  double share = fn->is_handler                       ? 1
                 : !(CALLEE_SAVED >> reg & 1)         ? 0
                 : preserved_registers(fn) >> reg & 1 ? 1
                                                      : CALLERS_SHARE;
  return reg == T_REGISTER || fn->is_reset || fn->is_outermost
             ? 0
             : share * code_cost(fn, entry_block(fn), 2.5, 3.5);
}

/* A narrow beam is quick, but in a long block it errs by more than a register gains. */
static unsigned width_for_price(const struct selector *s, const struct dag *dag,
                                const struct block *block) {
  if (s->effort < MAX_EFFORT_LEVEL)
    return 1;
  return block->loop && !s->fn->prefers_size && dag->root_count >= MANY_ROOTS ? 6 : 2;
}

static double price_block(struct allocator *a, struct block *block) {
  g_autoptr(dag) dag = dag_new(a->s, block);
  double cost = search_run(search_new(dag), 0, 0, width_for_price(a->s, dag, block));
  a->trials_left--;
  return cost + (cost > 0 && block->first_node->op == OP_JUMP ? cost_of_jump(a->s->fn, block) : 0);
}

static void note_use(struct allocator *a, struct node *value, struct block *block, bool is_factor) {
  while (value->block == block && !a->s->web_of[value->id] &&
         (is_offset(value) || value->op == OP_STRIDE))
    value = arg(value, 0);
  const struct web *web = value->block ? a->s->web_of[value->id] : NULL;
  if (!web || web->words != 1)
    return;
  GArray **uses = &a->uses[web->id];
  *uses = *uses ? *uses : arena_array(a->s->arena, sizeof(struct use));
  double weight = code_cost(a->s->fn, block, 1, 1);
  g_array_append_vals(*uses, &(struct use){block, is_factor ? 0 : weight, is_factor ? weight : 0},
                      1);
}

static void note_uses(struct allocator *a, struct node *node) {
  struct block *block = node->block;
  const struct web *own = a->s->web_of[node->id];
  a->clobbered[block->index] |= registers_clobbered_by(a->s->fn, node);
  if (node->op == OP_LOAD || node->op == OP_STORE || node->op == OP_COUNT ||
      has_trait(node, REPEATS) || (own && (is_offset(node) || node->op == OP_STRIDE)))
    note_use(a, arg(node, 0), block, false);
  for (unsigned i = 0; i < node->argument_count; i++) {
    if (is_word_product(node) || (node->op == OP_SHLT && i))
      note_use(a, arg(node, i), block, true);
    else if (node->op == OP_CALL && i)
      note_use(a, arg(node, i), block, false);
    struct web *web = arg(node, i)->block ? a->s->web_of[arg(node, i)->id] : NULL;
    if (web && web->home && arg(node, i)->block != block && node->op != OP_PHI)
      note_use(a, base_of_home(web->home), block, false);
  }
}

static bool is_open(const struct allocator *a, const struct border *border, bool is_for_t) {
  return border->index || (chooses_convention(a->s->fn) && !is_for_t);
}

static void propose(struct allocator *a, struct web *web, GPtrArray *borders, bool is_for_t) {
  double weight = 0;
  a->mark++;
  FOR_EACH (struct border, border, borders)
    a->marks[border->index] = a->mark;
  const GArray *uses = a->uses[web->id];
  for (unsigned i = 0; i < uses->len; i++) {
    struct use use = g_array_index(uses, struct use, i);
    if (a->marks[a->s->entry[use.block->index]->index] == a->mark)
      weight += is_for_t ? use.as_factor : use.as_pointer;
  }
  for (unsigned i = a->proposals->len; weight > 0 && i-- > 0;) {
    const struct proposal *other = &g_array_index(a->proposals, struct proposal, i);
    if (other->web != web)
      break;
    if (other->is_for_t == is_for_t && other->borders->len == borders->len &&
        other->weight == weight &&
        a->marks[((struct border *)other->borders->pdata[0])->index] == a->mark)
      return;
  }
  if (weight > 0)
    g_array_append_vals(a->proposals, &(struct proposal){web, borders, is_for_t, weight, 0}, 1);
}

static void propose_loop(struct allocator *a, struct web *web, const struct loop *loop) {
  GPtrArray *borders = arena_ptr_array(a->s->arena);
  a->mark++;
  FOR_EACH (struct block, block, loop->blocks) {
    struct border *border = a->s->entry[block->index];
    if (a->marks[border->index] != a->mark && is_live_at_border(web, border))
      g_ptr_array_add(borders, border);
    a->marks[border->index] = a->mark;
  }
  propose(a, web, borders, false);
  if (loop->is_innermost && !web->is_counter)
    propose(a, web, borders, true);
}

/* The borders from which a use is reached, with the web live all the way, and if `avoids_calls` no
 * call; but none above `top`, if that is given. */
static void propose_reach(struct allocator *a, struct web *web, const struct block *top,
                          bool avoids_calls) {
  struct selector *s = a->s;
  GPtrArray *borders = arena_ptr_array(s->arena);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  const GArray *uses = a->uses[web->id];
  for (unsigned i = 0; i < uses->len; i++)
    g_ptr_array_add(work, g_array_index(uses, struct use, i).block);
  a->mark++;
  FOR_EACH (struct block, block, work) {
    struct border *border = s->entry[block->index];
    if (a->marks[border->index] == a->mark || block == top || !is_open(a, border, false) ||
        !is_live_at_border(web, border))
      continue;
    a->marks[border->index] = a->mark;
    g_ptr_array_add(borders, border);
    FOR_EACH (struct block, from, border->before) {
      if (!avoids_calls || !a->clobbered[from->index])
        g_ptr_array_add(work, from);
    }
  }
  propose(a, web, borders, false);
}

static void propose_all(struct allocator *a, struct web *web) {
  const GArray *uses = a->uses[web->id];
  g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
  struct block *top = g_array_index(uses, struct use, 0).block;
  for (unsigned i = 0; i < uses->len; i++) {
    struct block *block = g_array_index(uses, struct use, i).block;
    for (struct loop *loop = block->loop; loop && g_hash_table_add(loops, loop);
         loop = loop->parent)
      propose_loop(a, web, loop);
    while (!dominates(top, block))
      top = top->dominator;
  }
  propose_reach(a, web, top, true);
  propose_reach(a, web, NULL, true);
  propose_reach(a, web, NULL, false);
  GPtrArray *all = arena_ptr_array(a->s->arena);
  for (unsigned i = 0; i < web->borders->len; i++) {
    struct border *border = a->s->borders->pdata[g_array_index(web->borders, unsigned, i)];
    if (is_open(a, border, false))
      g_ptr_array_add(all, border);
  }
  propose(a, web, all, false);
}

static unsigned free_registers(const struct selector *s, const struct border *border,
                               const struct web *web) {
  unsigned available = border->index ? s->usable_registers | 1u << T_REGISTER
                                     : s->usable_registers & ARGUMENT_REGISTERS;
  for (int reg = 0; reg < REGISTER_COUNT; reg++)
    available &= border->registers[reg] && border->registers[reg] != web ? ~(1u << reg) : ~0u;
  return available;
}

/* Roughly, what each register would cost in moves and saves. */
static void weigh_registers(const struct allocator *a, const struct proposal *p, double *costs) {
  const struct selector *s = a->s;
  static const double order[ISA_AR_COUNT] = {7, 0, 4, 3, 2, 1, 5, 6};
  for (int reg = 0; reg < ISA_AR_COUNT; reg++)
    costs[reg] =
        order[reg] * 1e-4 + (s->used_registers >> reg & 1 ? 0 : cost_of_opening(s->fn, reg));
  FOR_EACH (struct border, border, p->borders) {
    unsigned available = free_registers(s, border, p->web);
    for (int reg = 0; reg < ISA_AR_COUNT; reg++)
      costs[reg] += available >> reg & 1 ? border->registers[reg] ? -1e-3 : 0 : INFINITY;
    FOR_EACH (struct block, block, border->before) {
      const struct border *entry = s->entry[block->index];
      bool is_inside = a->marks[entry->index] == a->mark;
      for (int reg = 0; reg < ISA_AR_COUNT; reg++) {
        const struct web *feeder = entry->registers[reg];
        if (is_inside && a->clobbered[block->index] >> reg & 1)
          costs[reg] += code_cost(s->fn, block, 1, 2);
        else if (!is_inside && feeder && (feeder == p->web || !is_live_at_border(feeder, border)))
          costs[reg] -= code_cost(s->fn, block, 0.3, 0.3);
      }
    }
    FOR_EACH (struct block, block, border->after) {
      const struct border *exit = s->exit[block->index];
      for (int reg = 0; exit && a->marks[exit->index] != a->mark && reg < ISA_AR_COUNT; reg++) {
        if (exit->registers[reg] &&
            (exit->registers[reg] == p->web || !is_live_at_border(p->web, exit)))
          costs[reg] -= code_cost(s->fn, block, 0.3, 0.3);
      }
    }
  }
}

static void add_affected(struct allocator *a, GPtrArray *blocks, struct block *block) {
  if (a->block_marks[block->index] != a->mark)
    g_ptr_array_add(blocks, block);
  a->block_marks[block->index] = a->mark;
}

static bool is_marked(const struct allocator *a, const struct border *border) {
  return border && a->marks[border->index] == a->mark;
}

static bool is_crowded(const struct selector *s, const struct border *border) {
  return __builtin_popcount(free_registers(s, border, NULL) & s->usable_registers) <=
         ENOUGH_FREE_REGISTERS;
}

/* A block that the web only passes through, in the same register as before or in none, and that has
 * registers to spare, costs what it did. */
static GPtrArray *affected_blocks(struct allocator *a, const struct proposal *p, int reg) {
  const struct selector *s = a->s;
  GPtrArray *blocks = g_ptr_array_new();
  FOR_EACH (struct block, block, p->web->users) {
    if (is_marked(a, s->entry[block->index]) || is_marked(a, s->exit[block->index]))
      add_affected(a, blocks, block);
  }
  FOR_EACH (struct border, border, p->borders) {
    for (unsigned side = 0; side < 2; side++) {
      FOR_EACH (struct block, block, side ? border->after : border->before) {
        const struct border *other = side ? s->exit[block->index] : s->entry[block->index];
        if (!is_marked(a, other) || a->clobbered[block->index] >> reg & 1 || p->is_for_t ||
            is_crowded(s, border) || register_at(border, p->web) != register_at(other, p->web) ||
            is_in_memory_at(border, p->web) != is_in_memory_at(other, p->web))
          add_affected(a, blocks, block);
      }
    }
  }
  return blocks;
}

static void apply(const struct proposal *p, int reg, bool is_only_copy) {
  FOR_EACH (struct border, border, p->borders) {
    int old = register_at(border, p->web);
    if (old != NO_REGISTER) {
      border->registers[old] = NULL;
      border->only_copies &= ~(1u << old);
    }
    border->registers[reg] = p->web;
    border->only_copies |= (is_only_copy || !border->index) << reg;
  }
}

static void try_register(struct allocator *a, const struct proposal *p, int reg,
                         bool is_only_copy) {
  struct selector *s = a->s;
  a->mark++;
  FOR_EACH (struct border, border, p->borders)
    a->marks[border->index] = a->mark;
  g_autoptr(GPtrArray) blocks = affected_blocks(a, p, reg);
  g_autofree struct border *saved = g_new(struct border, p->borders->len);
  g_autofree double *costs = g_new(double, blocks->len);
  unsigned used = s->used_registers;
  double gain = used >> reg & 1 ? 0 : -cost_of_opening(s->fn, reg);
  FOR_EACH (struct block, block, blocks) {
    if (isnan(a->costs[block->index]))
      a->costs[block->index] = price_block(a, block);
    gain += a->costs[block->index];
  }
  FOR_EACH (struct border, border, p->borders) {
    saved[border_index] = *border;
    if (!border->index && register_at(border, p->web) == NO_REGISTER)
      gain += s->fn->prefers_size ? p->web->variable->gain_in_register
                                  : code_cost(s->fn, entry_block(s->fn), 1, 0.5);
  }
  apply(p, reg, is_only_copy);
  s->used_registers |= 1u << reg;
  FOR_EACH (struct block, block, blocks)
    gain -= costs[block_index] = gain > 0 ? price_block(a, block) : 0;
  if (gain > code_cost(s->fn, entry_block(s->fn), 0.05, 0.05)) {
    FOR_EACH (struct block, block, blocks)
      a->costs[block->index] = costs[block_index];
    return;
  }
  s->used_registers = used;
  FOR_EACH (struct border, border, p->borders)
    *border = saved[border_index];
}

static void try_proposal(struct allocator *a, const struct proposal *p) {
  const struct web *web = p->web;
  double costs[ISA_AR_COUNT];
  int reg = 0;
  a->mark++;
  FOR_EACH (struct border, border, p->borders) {
    a->marks[border->index] = a->mark;
    int old = register_at(border, web);
    if (p->is_for_t && (border->registers[T_REGISTER] || old != NO_REGISTER))
      return;
  }
  if (p->is_for_t)
    return try_register(a, p, T_REGISTER, false);
  weigh_registers(a, p, costs);
  for (int other = 0; other < ISA_AR_COUNT; other++)
    reg = costs[other] < costs[reg] ? other : reg;
  if (!isfinite(costs[reg]))
    return;
  if (web->variable)
    try_register(a, p, reg, true);
  if (!web->is_counter)
    try_register(a, p, reg, false);
}

static int hottest_first(gconstpointer a_key, gconstpointer b_key) {
  const struct proposal *a = a_key, *b = b_key;
  return order_of(b->density, a->density);
}

/* What is used most for its extent: an inner loop before the function that holds it. */
static void find_density(const struct allocator *a, struct proposal *p) {
  double hottest = 0;
  FOR_EACH (struct border, border, p->borders) {
    FOR_EACH (struct block, block, border->after)
      hottest = MAX(hottest, block->frequency);
  }
  p->density = p->weight * (p->web->is_counter ? 1.5 : 1) / (1 + 1e-3 * p->borders->len) *
               (a->s->fn->prefers_size ? 1 + log2(1 + hottest) / 8 : 1);
}

static double loss_in_register(const struct web *web) {
  return web->variable->gain_in_accumulator - web->variable->gain_in_register;
}

/* For size, a parameter may arrive in a register only to be stored, if that shortens the calls. The
 * one that would lose most by this is left for ACC. */
static void try_arrivals(struct allocator *a) {
  struct border *entry = a->s->borders->pdata[0];
  GPtrArray *borders = arena_ptr_array(a->s->arena);
  g_ptr_array_add(borders, entry);
  struct web *left = NULL;
  FOR_EACH (struct web, web, a->s->webs) {
    if (!web->parameter || register_at(entry, web) != NO_REGISTER || !is_live_at_border(web, entry))
      continue;
    bool stays = !left || loss_in_register(web) > loss_in_register(left);
    struct web *tried = stays ? left : web;
    left = stays ? web : left;
    if (tried && tried->words == 1)
      try_proposal(a, &(struct proposal){.web = tried, .borders = borders});
  }
}

void assign_registers(struct selector *s) {
  struct function *fn = s->fn;
  struct allocator a = {.s = s,
                        .costs = ARENA_ARRAY(s->arena, double, fn->blocks->len),
                        .clobbered = ARENA_ARRAY(s->arena, unsigned, fn->blocks->len),
                        .uses = ARENA_ARRAY(s->arena, GArray *, s->webs->len),
                        .proposals = arena_array(s->arena, sizeof(struct proposal)),
                        .marks = ARENA_ARRAY(s->arena, unsigned, s->borders->len),
                        .block_marks = ARENA_ARRAY(s->arena, unsigned, fn->blocks->len),
                        .trials_left =
                            (int)(s->effort * (TRIALS_PER_BLOCK * fn->blocks->len + SPARE_TRIALS))};
  FOR_EACH (struct block, block, fn->blocks) {
    a.costs[block->index] = NAN;
    FOR_LIST (struct node, node, block->first_node)
      note_uses(&a, node);
  }
  FOR_EACH (struct web, web, s->webs) {
    if (a.uses[web->id])
      propose_all(&a, web);
  }
  for (unsigned i = 0; i < a.proposals->len; i++)
    find_density(&a, &g_array_index(a.proposals, struct proposal, i));
  g_array_sort(a.proposals, hottest_first);
  for (unsigned i = 0; i < a.proposals->len && a.trials_left > 0; i++)
    try_proposal(&a, &g_array_index(a.proposals, struct proposal, i));
  if (fn->prefers_size && chooses_convention(fn))
    try_arrivals(&a);
}
