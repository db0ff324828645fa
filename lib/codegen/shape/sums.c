/* Orders sums for one accumulator. A tree of additions and subtractions becomes a chain that starts
 * with the term that needs ACC, or is likely in it, and takes all others from memory or from P. */
#include "passes.h"

#include <string.h>

enum { MAX_TERMS = 64 };

enum rank { NEEDS_ACCUMULATOR, IN_VARIABLE, FROM_MEMORY, CONSTANT };

struct term {
  struct node *node;
  bool is_negative;
  enum rank rank;
  unsigned first_load; /* its position in the block, or 0 */
  bool moves_up;       /* a product of a word that the block copies to the next address */
};

struct place {
  unsigned position, writes_before;
  bool moves_up; /* of a load */
};

struct sum {
  struct block *block;
  struct place *places; /* by node */
  struct node *top;
  unsigned count;
  struct term terms[MAX_TERMS];
};

static bool is_sum(const struct node *node) {
  return node->op == OP_ADD || node->op == OP_SUB || node->op == OP_NEG;
}

static bool is_inner(const struct node *node, const struct block *block) {
  return node->block == block && node->uses == 1 && node_is_pure(node) && node->op != OP_PARAMETER;
}

static enum rank rank_of(struct node *node, const struct block *block) {
  if (!node->block)
    return CONSTANT;
  if (node->op == OP_LOAD && node->uses == 1)
    return FROM_MEMORY;
  if (!is_inner(node, block))
    return node->block == block ? IN_VARIABLE : FROM_MEMORY;
  struct node *x = arg(node, 0);
  switch (node->op) {
  case OP_MULS:
  case OP_MULU:
  case OP_PAIR:
    return FROM_MEMORY;
  case OP_SHL:
    if (node->words == 2 && !is_extension(x))
      return NEEDS_ACCUMULATOR;
    return rank_of(x, block) == NEEDS_ACCUMULATOR ? NEEDS_ACCUMULATOR : FROM_MEMORY;
  case OP_SEXT:
  case OP_ZEXT:
  case OP_LO:
  case OP_HI:
    return rank_of(x, block);
  default:
    return NEEDS_ACCUMULATOR;
  }
}

static unsigned first_load(const struct sum *sum, struct node *node, unsigned depth) {
  if (node->op == OP_LOAD && node->block == sum->block)
    return sum->places[node->id].position;
  unsigned first = 0;
  for (unsigned i = 0; depth && !first && is_inner(node, sum->block) && i < node->argument_count;
       i++)
    first = first_load(sum, arg(node, i), depth - 1);
  return first;
}

/* LLVM's order of terms is arbitrary. That of the loads is how the source walks through memory. */
static int in_order_of_loads(gconstpointer a, gconstpointer b, gpointer unused) {
  (void)unused;
  return (int)((const struct term *)a)->first_load - (int)((const struct term *)b)->first_load;
}

/* `spare` terms are still to come. */
static void flatten(struct sum *sum, struct node *node, bool is_negative, bool is_top,
                    unsigned spare) {
  if (!is_top && !(is_sum(node) && is_inner(node, sum->block) &&
                   sum->places[node->id].writes_before == sum->places[sum->top->id].writes_before &&
                   sum->count + spare + 2 <= MAX_TERMS)) {
    sum->terms[sum->count++] = (struct term){node, is_negative, rank_of(node, sum->block),
                                             first_load(sum, node, 3), false};
    return;
  }
  flatten(sum, arg(node, 0), is_negative != (node->op == OP_NEG), false, spare + 1);
  if (node->op != OP_NEG)
    flatten(sum, arg(node, 1), is_negative != (node->op == OP_SUB), false, spare);
}

static bool is_product(struct node *node) {
  return is_word_product(node) || (node->op == OP_LO && is_product(arg(node, 0)));
}

/* Whether `a` had better start the chain than `b`. Of two variables, that is the later. */
static bool starts_better(const struct term *a, const struct term *b) {
  if (a->rank != b->rank && (a->rank == NEEDS_ACCUMULATOR || b->rank == NEEDS_ACCUMULATOR))
    return a->rank < b->rank;
  if (a->is_negative != b->is_negative)
    return b->is_negative;
  if (a->rank != b->rank)
    return a->rank < b->rank;
  if (is_product(a->node) != is_product(b->node)) /* which can then be started early */
    return is_product(b->node);
  return a->rank == IN_VARIABLE && a->node->id > b->node->id;
}

/* LTD moves a sample as it loads T, but only in place of an LTA. So the oldest samples come first,
 * and two products of others before them. */
static void order_for_delay_line(struct sum *sum) {
  struct term *terms = sum->terms;
  unsigned moving = 0;
  for (struct term *term = terms; term < terms + sum->count; term++) {
    struct node *product = term->node;
    for (unsigned i = 0; product->op == OP_MULS && !term->moves_up && i < 2; i++) {
      struct node *sample = arg(product, i);
      if (sample->op != OP_LOAD || !sum->places[sample->id].moves_up)
        continue;
      term->moves_up = true;
      sum->places[sample->id].moves_up = false; /* for the sums before this one */
      set_arg(product, 1, arg(product, 1 - i));
      set_arg(product, 0, sample);
    }
    moving += term->moves_up;
  }
  if (!moving)
    return;
  for (unsigned i = 0; i < sum->count / 2; i++) {
    struct term early = terms[i];
    terms[i] = terms[sum->count - 1 - i];
    terms[sum->count - 1 - i] = early;
  }
  unsigned last = sum->count - 1;
  while (last > 1 && terms[last].moves_up)
    last--;
  if (last > 1 && terms[1].moves_up) {
    struct term other = terms[last];
    memmove(terms + 1, terms, last * sizeof *terms);
    terms[0] = other;
  }
}

/* A sum is not carried past a write, which its loads may be unable to pass. */
static void reorder(struct function *fn, struct node *top, struct place *places) {
  struct sum sum = {.block = top->block, .places = places, .top = top};
  flatten(&sum, top, false, true, 0);
  if (sum.count < 3)
    return;
  g_qsort_with_data(sum.terms, (int)sum.count, sizeof *sum.terms, in_order_of_loads, NULL);
  order_for_delay_line(&sum);
  struct term *first = sum.terms, *end = sum.terms + sum.count;
  for (struct term *term = sum.terms; term < end; term++)
    first = starts_better(term, first) ? term : first;
  struct builder b = builder_at(fn, top);
  struct node *chain =
      first->is_negative ? NODE_ADD(&b, OP_NEG, top->words, first->node) : first->node;
  for (int constants = 0; constants < 2; constants++) {
    for (struct term *term = sum.terms; term < end; term++) {
      if (term == first || (term->rank == CONSTANT) != constants)
        continue;
      struct node *node = term->node;
      bool negates = term->is_negative && node->op == OP_CONST;
      chain = NODE_ADD(&b, term->is_negative && !negates ? OP_SUB : OP_ADD, top->words, chain,
                       negates ? constant_node(fn, node->words, -node->value) : node);
    }
  }
  chain->facts =
      (struct facts){top->facts.min, top->facts.max, top->facts.zeros, chain->facts.wrap};
  node_replace(top, chain);
}

/* The shift of HI(SHL(sum, n)), if nothing but `user` needs any of it. */
static struct node *shift_of_scaled_sum(struct node *high, const struct node *user) {
  struct node *shift = high->op == OP_HI && is_inner(high, user->block) ? arg(high, 0) : NULL;
  return shift && shifts_by_number(shift, OP_SHL) && is_inner(shift, user->block) &&
                 is_inner(arg(shift, 0), user->block)
             ? shift
             : NULL;
}

static bool comes_before(const struct node *node, const struct node *other) {
  while (node && node != other)
    node = node->next;
  return node;
}

/* A word that is added to a scaled sum can join that sum, through the input shifter. Of two scaled
 * sums, the earlier has to be stored anyway. */
static void scale_addend(struct function *fn, struct node *node) {
  for (unsigned i = 0; node->words == 1 && i < (node->op == OP_ADD ? 2 : node->op == OP_SUB); i++) {
    struct node *shift = shift_of_scaled_sum(arg(node, i), node), *word = arg(node, 1 - i);
    if (!shift || !word->block ||
        (rank_of(word, node->block) == NEEDS_ACCUMULATOR &&
         !(shift_of_scaled_sum(word, node) && comes_before(word, arg(node, i)))))
      continue;
    struct builder b = builder_at(fn, node);
    struct node *scaled = NODE_ADD(&b, OP_SHL, 2, NODE_ADD(&b, OP_SEXT, 2, word),
                                   constant_node(fn, 1, WORD_BITS - arg(shift, 1)->value));
    struct node *sum = node->op == OP_ADD ? NODE_ADD(&b, OP_ADD, 2, scaled, arg(shift, 0))
                                          : NODE_ADD(&b, OP_SUB, 2, arg(shift, 0), scaled);
    node_replace(node, NODE_ADD(&b, OP_HI, 1, NODE_ADD(&b, OP_SHL, 2, sum, arg(shift, 1))));
    return;
  }
}

static bool copies_word_up(struct node *store) {
  struct node *load = arg(store, 1);
  return load->op == OP_LOAD && load->words == 1 && load->block == store->block &&
         is_next_word(arg(load, 0), arg(store, 0));
}

/* A sample moves up before the new one takes its place. */
static void move_up_first(struct function *fn, struct node *copy) {
  struct node *store = copy->prev;
  while (store && node_is_pure(store))
    store = store->prev;
  if (!store || store->op != OP_STORE || store->is_volatile || copy->is_volatile ||
      arg(store, 1)->words != 1 || !is_next_word(arg(store, 0), arg(copy, 0)))
    return;
  struct builder b = builder_at(fn, copy->next);
  node_move(store, &b);
}

void order_sums(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_STORE && copies_word_up(node))
        move_up_first(fn, node);
      scale_addend(fn, node);
    }
  }
  unsigned first_new = fn->node_count;
  g_autofree struct place *places = g_new0(struct place, first_new);
  FOR_EACH (struct block, block, fn->blocks) {
    struct place place = {0};
    FOR_LIST (struct node, node, block->first_node) {
      place.position++;
      places[node->id] = place;
      if (node->op == OP_STORE && copies_word_up(node))
        places[arg(node, 1)->id].moves_up = true;
      place.writes_before += has_trait(node, WRITES_MEMORY);
    }
    FOR_LIST_REVERSE (struct node, node, block->last_node) {
      if (is_sum(node) && node->uses && node->id < first_new)
        reorder(fn, node, places);
    }
  }
  nodes_sweep(fn);
}
