/* Out of SSA form. Each value that leaves its block joins a web, which has one place in memory:
 *
 *     b1: x = LOAD g          x stays in g, its home, if nothing writes g while x is live
 *     b2: i = PHI 0, j        i and j share a variable, so the phi costs nothing
 *         j = ADD i, 1
 *
 * Only the borders between blocks count for interference. Within a block the search reads and
 * writes these variables in whatever order suits it, and saves an old value if it must. */
#include "webs.h"

enum { MAX_HOME_BORDERS = 64, MAX_HOME_BLOCKS = 4 };
static const double FETCHED_SHARE = 0.55;

static struct border *new_border(struct selector *s) {
  struct border *border = ARENA_NEW(s->arena, struct border);
  *border = (struct border){.index = s->borders->len,
                            .before = arena_ptr_array(s->arena),
                            .after = arena_ptr_array(s->arena),
                            .labels = arena_array(s->arena, sizeof(struct label))};
  g_array_append_vals(border->labels, &(struct label){0}, 1);
  g_ptr_array_add(s->borders, border);
  return border;
}

static void find_borders(struct selector *s) {
  FOR_EACH (struct block, block, s->fn->blocks) {
    struct border *border =
        block->predecessors->len == 1 ? s->exit[predecessor(block, 0)->index] : NULL;
    border = s->entry[block->index] = border ? border : new_border(s);
    g_ptr_array_add(border->after, block);
    FOR_EACH (struct block, from, block->predecessors) {
      if (!s->exit[from->index])
        g_ptr_array_add(border->before, from);
      s->exit[from->index] = border;
    }
  }
}

static int compare_indexes(gconstpointer a, gconstpointer b) {
  return order_of(*(const unsigned *)a, *(const unsigned *)b);
}

bool is_live_at_border(const struct web *web, const struct border *border) {
  return g_array_binary_search(web->borders, &border->index, compare_indexes, NULL);
}

int register_at(const struct border *border, const struct web *web) {
  for (int reg = 0; reg < REGISTER_COUNT; reg++) {
    if (border->registers[reg] == web)
      return reg;
  }
  return NO_REGISTER;
}

bool is_in_memory_at(const struct border *border, const struct web *web) {
  int reg = register_at(border, web);
  return reg == NO_REGISTER || !(border->only_copies >> reg & 1);
}

struct builder_of_webs {
  struct selector *s;
  GPtrArray *values;    /* that have a web */
  struct web **leaders; /* by node: the web that its own has joined, or NULL */
  unsigned *block_marks, *border_marks;
};

static bool is_defined_at_entry(const struct node *node) {
  return node->op == OP_PHI || node->op == OP_PARAMETER;
}

static void note_user(struct builder_of_webs *b, struct node *value, struct block *user) {
  struct selector *s = b->s;
  struct web **web = &s->web_of[value->id];
  if (!*web) {
    *web = ARENA_NEW(s->arena, struct web);
    **web = (struct web){.id = value->id,
                         .words = value->words,
                         .parameter = value->op == OP_PARAMETER ? value : NULL,
                         .borders = arena_array(s->arena, sizeof(unsigned)),
                         .users = arena_ptr_array(s->arena)};
    g_ptr_array_add((*web)->users, value->block);
    g_ptr_array_add(b->values, value);
  }
  if ((*web)->users->pdata[(*web)->users->len - 1] != user)
    g_ptr_array_add((*web)->users, user);
}

/* A phi uses its arguments at the ends of the predecessors. */
static void find_users(struct builder_of_webs *b, struct node *node) {
  if (is_defined_at_entry(node))
    note_user(b, node, node->block);
  for (unsigned i = 0; i < node->argument_count; i++) {
    struct node *value = arg(node, i);
    struct block *user = node->op == OP_PHI ? predecessor(node->block, i) : node->block;
    if (value->block && (value->block != user || is_defined_at_entry(value)))
      note_user(b, value, user);
  }
  if (node->op == OP_COUNT)
    b->s->web_of[arg(node, 0)->id]->is_counter = true;
}

static void find_live_borders(struct builder_of_webs *b, struct node *value, unsigned mark) {
  struct web *web = b->s->web_of[value->id];
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  g_ptr_array_extend(work, web->users, NULL, NULL);
  FOR_EACH (struct block, block, work) {
    const struct border *border = b->s->entry[block->index];
    if (b->block_marks[block->index] == mark ||
        (block == value->block && !is_defined_at_entry(value)))
      continue;
    b->block_marks[block->index] = mark;
    if (b->border_marks[border->index] != mark)
      g_array_append_val(web->borders, border->index);
    b->border_marks[border->index] = mark;
    if (block != value->block)
      g_ptr_array_extend(work, block->predecessors, NULL, NULL);
  }
  g_array_sort(web->borders, compare_indexes);
}

static unsigned common_borders(const struct web *a, const struct web *b) {
  const struct web *few = a->borders->len < b->borders->len ? a : b, *many = few == a ? b : a;
  unsigned count = 0;
  for (unsigned i = 0; i < few->borders->len; i++) {
    struct border border = {.index = g_array_index(few->borders, unsigned, i)};
    count += is_live_at_border(many, &border);
  }
  return count;
}

struct node *base_of_home(struct node *access) {
  struct node *address = arg(access, 0);
  bool is_near_offset = is_offset(address) && is_near(arg(address, 1)->value);
  return is_near_offset && arg(address, 0)->block ? arg(address, 0) : address;
}

static bool is_written_from(struct node *first, struct node *access, unsigned words) {
  FOR_LIST (struct node, node, first) {
    if (may_clobber(node, arg(access, 0), words))
      return true;
  }
  return false;
}

/* Whether `value` can be read at the address of `access` wherever it is live. A pointer to it must
 * be live there anyway. */
static bool stays_at(const struct selector *s, struct node *value, struct node *access) {
  const struct web *web = s->web_of[value->id];
  struct node *base = base_of_home(access);
  const struct web *pointer = base->block ? s->web_of[base->id] : NULL;
  if (access->is_volatile || web->borders->len > MAX_HOME_BORDERS || base == value ||
      (base->block && (!pointer || common_borders(web, pointer) < web->borders->len)) ||
      is_written_from(value->op == OP_PHI ? value : access->next, access, value->words))
    return false;
  for (unsigned i = 0; i < web->borders->len; i++) {
    const struct border *border = s->borders->pdata[g_array_index(web->borders, unsigned, i)];
    if (value->op == OP_PHI && border == s->entry[value->block->index])
      continue;
    FOR_EACH (struct block, block, border->before) {
      if (block != value->block && is_written_from(block->first_node, access, value->words))
        return false;
    }
  }
  return true;
}

/* The access that shows `value` to lie in a global variable at the end of `block`: in that of
 * `like`, unless that is NULL. */
static struct node *access_holding(const struct block *block, struct node *value,
                                   struct node *like) {
  g_autoptr(GPtrArray) writers = g_ptr_array_new();
  for (unsigned count = 0; block && count < MAX_HOME_BLOCKS; count++) {
    FOR_LIST_REVERSE (struct node, node, block->last_node) {
      bool holds =
          node->op == OP_STORE ? arg(node, 1) == value : node->op == OP_LOAD && node == value;
      holds = holds && !node->is_volatile && arg(node, 0)->op == OP_SYMBOL &&
              (!like || arg(node, 0) == arg(like, 0));
      FOR_EACH (struct node, writer, writers)
        holds = holds && !may_clobber(writer, arg(node, 0), value->words);
      if (holds)
        return node;
      if (has_trait(node, WRITES_MEMORY))
        g_ptr_array_add(writers, node);
    }
    block = block->predecessors->len == 1 ? predecessor(block, 0) : NULL;
  }
  return NULL;
}

/* As after `if (up) g++; else g--;`, where LLVM has spared the next load of g. */
static struct node *find_home_of_phi(const struct selector *s, struct node *phi) {
  struct node *home = NULL;
  FOR_EACH (struct block, from, phi->block->predecessors) {
    home =
        from->index < phi->block->index ? access_holding(from, arg(phi, from_index), home) : NULL;
    if (!home)
      return NULL;
  }
  return home && stays_at(s, phi, home) ? home : NULL;
}

static struct node *find_home(const struct selector *s, struct node *value) {
  if (!s->fn->optimizes || value->op == OP_PARAMETER)
    return NULL;
  if (value->op == OP_PHI)
    return find_home_of_phi(s, value);
  if (value->op == OP_LOAD && stays_at(s, value, value))
    return value;
  FOR_LIST (struct node, node, value->next) {
    if (node->op == OP_STORE && arg(node, 1) == value && stays_at(s, value, node))
      return node;
  }
  return NULL;
}

static struct web *leader_of(const struct builder_of_webs *b, struct web *web) {
  while (b->leaders[web->id])
    web = b->leaders[web->id];
  return web;
}

/* An argument that a tail call passes on must stay as it is. */
static bool is_frozen(const struct web *web) {
  return web->parameter && web->parameter->variable->is_object;
}

static void try_to_join(struct builder_of_webs *b, struct web *x, struct web *y) {
  x = leader_of(b, x);
  y = leader_of(b, y);
  if (x == y || is_frozen(x) || is_frozen(y) || common_borders(x, y))
    return;
  struct web *kept = x->borders->len > y->borders->len ? x : y, *other = kept == x ? y : x;
  b->leaders[other->id] = kept;
  kept->home = NULL;
  kept->parameter = kept->parameter ? kept->parameter : other->parameter;
  kept->is_counter |= other->is_counter;
  g_array_append_vals(kept->borders, other->borders->data, other->borders->len);
  g_array_sort(kept->borders, compare_indexes);
  g_ptr_array_extend(kept->users, other->users, NULL, NULL);
}

struct copy {
  struct web *to, *from;
  double weight;
};

static int heaviest_first(gconstpointer a, gconstpointer b) {
  return order_of(((const struct copy *)b)->weight, ((const struct copy *)a)->weight);
}

/* The web that holds a value as its block begins or ends, seen through copies; or NULL. */
static struct web *web_behind(const struct selector *s, struct node *value) {
  while (value->op == OP_COPY && !s->web_of[value->id])
    value = arg(value, 0);
  return value->block ? s->web_of[value->id] : NULL;
}

static void list_copies(const struct selector *s, struct node *phi, GArray *copies) {
  for (unsigned i = 0; i < phi->argument_count; i++) {
    struct node *value = arg(phi, i);
    const struct block *from = predecessor(phi->block, i);
    struct copy copy = {s->web_of[phi->id], web_behind(s, value),
                        value->op == OP_COPY && s->web_of[value->id] ? G_MAXDOUBLE
                                                                     : from->frequency};
    if (!copy.from || copy.to->home) {
      g_ptr_array_add(copy.to->users, (void *)from);
      continue;
    }
    /* A value with a home is best fetched from there only when it is needed. */
    bool is_fetched =
        loop_depth(phi->block) > loop_depth(from) ||
        (!s->fn->prefers_size && from->frequency < value->block->frequency * FETCHED_SHARE);
    copy.weight /= copy.from->home ? 2 : 1;
    g_ptr_array_add(copy.to->users, (void *)from);
    if (!copy.from->home || !is_fetched)
      g_array_append_val(copies, copy);
  }
}

static void coalesce(struct builder_of_webs *b) {
  g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct copy));
  FOR_EACH (struct node, value, b->values) {
    if (value->op == OP_PHI)
      list_copies(b->s, value, copies);
    struct web *from = value->op == OP_COPY ? web_behind(b->s, arg(value, 0)) : NULL;
    if (from && !from->home && !b->s->web_of[value->id]->home)
      g_array_append_vals(
          copies, &(struct copy){b->s->web_of[value->id], from, value->block->frequency}, 1);
  }
  g_array_sort(copies, heaviest_first);
  for (unsigned i = 0; i < copies->len; i++) {
    struct copy copy = g_array_index(copies, struct copy, i);
    /* After longjmp, a variable must hold what it did, whatever has run since setjmp. */
    if (!b->s->fn->calls_setjmp || copy.weight == G_MAXDOUBLE)
      try_to_join(b, copy.to, copy.from);
  }
}

static void give_places(struct builder_of_webs *b) {
  struct selector *s = b->s;
  FOR_EACH (struct node, value, b->values) {
    struct web *web = s->web_of[value->id];
    if (!b->leaders[value->id])
      g_ptr_array_add(s->webs, web);
    s->web_of[value->id] = leader_of(b, web);
  }
  FOR_EACH (struct web, web, s->webs) {
    web->id = web_index;
    if (!web->home)
      web->variable = web->parameter ? web->parameter->variable : variable_new(s->fn, web->words);
    else if (base_of_home(web->home)->block)
      g_ptr_array_extend(s->web_of[base_of_home(web->home)->id]->users, web->users, NULL, NULL);
  }
}

void find_webs(struct selector *s) {
  struct function *fn = s->fn;
  find_borders(s);
  struct builder_of_webs b = {s, arena_ptr_array(s->arena),
                              ARENA_ARRAY(s->arena, struct web *, fn->node_count),
                              ARENA_ARRAY(s->arena, unsigned, fn->blocks->len),
                              ARENA_ARRAY(s->arena, unsigned, s->borders->len)};
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node)
      find_users(&b, node);
  }
  FOR_EACH (struct node, value, b.values)
    find_live_borders(&b, value, value_index + 1);
  FOR_EACH (struct node, value, b.values)
    s->web_of[value->id]->home = find_home(s, value);
  coalesce(&b);
  give_places(&b);
}
