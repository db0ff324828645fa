/* Delay lines. A filter that sums in one loop and shifts its samples in another does both in one
 * run of MACD, but for the tap at one end. */
#include "loop.h"

enum { MAX_SCAN = 16 };

bool claim_daram(struct function *fn, struct node *address) {
  const struct node *object = object_of(address);
  return claim_daram_for(fn->module, object ? object->symbol : NULL, pointees_of(address));
}

struct node *reversed_table(struct function *fn, struct node *table, unsigned words) {
  const struct symbol *source = table->symbol;
  if (!source->image || source->is_weak || table->value + words > source->size_words)
    return NULL;
  struct symbol *copy = module_add_symbol(fn->module, SYMBOL_PROGRAM,
                                          arena_printf(fn->arena, "%s$reversed", source->name));
  copy->is_defined = true;
  copy->section = source->section;
  copy->size_words = words;
  copy->image = arena_array(fn->arena, sizeof(struct constant));
  while (words--) {
    struct constant word = initial_word(source, table->value + words);
    g_array_append_val(copy->image, word);
  }
  return symbol_node(fn, copy, 0);
}

/* A sum of products over known addresses: the sample at `bottom` + i meets the coefficient at
 * `table` + i, or if `is_crossed` at `table` + `last` - i. The delay line moves all but the top one
 * of them, and `below` words more. */
struct filter {
  struct node *bottom, *table;
  unsigned last, below;
  bool is_crossed;
};

static bool has_known_numbers(const struct node *table, unsigned words) {
  const struct symbol *symbol = table->symbol;
  bool is_known = symbol->image && !symbol->is_weak && table->value + words <= symbol->size_words;
  for (unsigned i = 0; is_known && i < words; i++)
    is_known = !initial_word(symbol, table->value + i).symbol;
  return is_known;
}

static bool read_filter(struct builder *b, struct node *sum, struct node *line,
                        struct filter *out) {
  if (sum->op != OP_REDUCE || (sum->value & REDUCE_KIND) != REDUCE_PRODUCTS ||
      arg(sum, 2)->op != OP_CONST)
    return false;
  *out = (struct filter){arg(sum, 0), arg(sum, 1), arg(sum, 2)->value, 0,
                         sum->value & REDUCE_DOWNWARDS};
  if (out->is_crossed)
    out->bottom = build_k(b, OP_SUB, out->bottom, out->last);
  struct node *below = build2(b, OP_SUB, out->bottom, arg(line, 1));
  out->below = below->value;
  return below->op == OP_CONST && is_number(arg(line, 2), out->last + out->below - 1) &&
         is_nonnegative(below) && has_known_numbers(out->table, out->last + 1);
}

/* The product of `sample` with coefficient `index`. */
static struct node *tap(struct builder *b, const struct filter *filter, unsigned index,
                        struct node *sample) {
  unsigned position = filter->table->value + (filter->is_crossed ? filter->last - index : index);
  return build_k(b, OP_MULS, sample, initial_word(filter->table->symbol, position).value);
}

/* MACD over the lowest `count` samples, of which the highest meets coefficient `index`. */
static struct node *sum_and_shift(struct builder *b, const struct filter *filter, unsigned count,
                                  unsigned index, struct node *initial) {
  struct node *table =
      filter->is_crossed
          ? build_k(b, OP_ADD, filter->table, filter->last - index)
          : reversed_table(b->fn, build_k(b, OP_ADD, filter->table, index + 1 - count), count);
  struct node *sum = NODE_ADD(b, OP_REDUCE, 2, build_k(b, OP_ADD, filter->bottom, count - 1), table,
                              constant_node(b->fn, 1, count - 1), initial);
  sum->value = REDUCE_PRODUCTS_AND_DELAY | REDUCE_DOWNWARDS;
  return sum;
}

/* If the top sample ends its array, the array gets a word more, for MACD to move that one to. */
static bool has_room_above(struct function *fn, const struct filter *filter) {
  struct symbol *array = filter->bottom->op == OP_SYMBOL ? filter->bottom->symbol : NULL;
  if (!array ||
      filter->bottom->value + filter->last + 1 + array->has_spare_word != array->size_words ||
      (!array->has_spare_word && !fn->module->daram_words))
    return false;
  fn->module->daram_words -= !array->has_spare_word;
  array->size_words += !array->has_spare_word;
  return array->has_spare_word = true;
}

/* The next access that may concern the samples, in one direction from `node`. */
static struct node *neighbour(struct node *node, bool forwards, struct node *samples) {
  for (unsigned i = 0; i < MAX_SCAN && (node = forwards ? node->next : node->prev); i++) {
    if (has_trait(node, IS_ORDERED) || node->is_volatile || node->op == OP_MOVE)
      return NULL;
    if (has_trait(node, READS_MEMORY | WRITES_MEMORY) &&
        !are_distinct_objects(arg(node, 0), samples))
      return node;
  }
  return NULL;
}

/* Sum, then shift: the top sample is multiplied before it is lost. */
static bool fuse_with_earlier(struct function *fn, struct node *line) {
  struct node *sum = neighbour(line, false, arg(line, 1));
  struct filter filter;
  if (!sum)
    return false;
  struct builder b = builder_at(fn, sum);
  if (!read_filter(&b, sum, line, &filter))
    return false;
  struct node *initial = arg(sum, 3);
  unsigned count = filter.last + has_room_above(fn, &filter);
  if (count == filter.last)
    initial = build2(
        &b, OP_ADD, initial,
        tap(&b, &filter, count, build_load(&b, 1, build_k(&b, OP_ADD, filter.bottom, count))));
  node_replace(sum, sum_and_shift(&b, &filter, count, count - 1, initial));
  b = builder_at(fn, line);
  if (filter.below)
    NODE_ADD(&b, OP_DELAY_LINE, 0, build_k(&b, OP_SUB, filter.bottom, 1), arg(line, 1),
             constant_node(fn, 1, filter.below - 1));
  return true;
}

/* Shift, store the new sample, then sum: the old samples are multiplied as they move. */
static bool fuse_with_later(struct function *fn, struct node *line) {
  struct node *store = neighbour(line, true, arg(line, 1));
  if (!store || store->op != OP_STORE || arg(store, 0) != arg(line, 1) || arg(store, 1)->words != 1)
    return false;
  struct node *sum = neighbour(store, true, arg(line, 1));
  struct builder b = builder_at(fn, line);
  struct filter filter;
  if (!sum || sum->op != OP_REDUCE || arg(sum, 0)->block || !read_filter(&b, sum, line, &filter) ||
      filter.below)
    return false;
  b = builder_at(fn, sum);
  struct node *initial = build2(&b, OP_ADD, arg(sum, 3), tap(&b, &filter, 0, arg(store, 1)));
  struct node *fused = sum_and_shift(&b, &filter, filter.last, filter.last, initial);
  node_move(store, &b);
  node_replace(sum, fused);
  return true;
}

void fuse_delay_lines(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    for (struct node *node = block->first_node; node; node = node->next) {
      if (node->op == OP_DELAY_LINE && (fuse_with_earlier(fn, node) || fuse_with_later(fn, node)))
        node_remove(node);
    }
  }
}
