/* Cases that only store constants, each to the same places, become tables in program memory.
 *
 *   case 1: a = 5; b = 0; break;            if (x - 1 < 4) {
 *   case 2: a = 9; b = 3; break;     ==>      a = a_table[x - 1]; b = b_table[x - 1];
 *   ... four in a row                       } else switch (x) { the other cases }
 */
#include "passes.h"

enum { MIN_ROWS = 4 };

static struct block *target_of(const struct node *dispatch, unsigned index) {
  return g_array_index(dispatch->cases, struct switch_case, index).target;
}

static uint32_t label_of(const struct node *dispatch, unsigned index) {
  return g_array_index(dispatch->cases, struct switch_case, index).value;
}

static bool is_constant_word(const struct node *node) {
  return node->op == OP_CONST && node->words == 1;
}

/* The same value, or two that a table can hold. */
static bool are_alike(const struct node *x, const struct node *y) {
  return x == y || (is_constant_word(x) && is_constant_word(y));
}

static struct node *passed_on(struct node *phi, const struct block *from) {
  return arg(phi, predecessor_index(phi->block, from));
}

/* Whether two cases differ only in the constants that they store and pass on. */
static bool is_same_row(struct block *first, struct block *other) {
  struct node *x = first->first_node, *y = other->first_node;
  for (; x->op == OP_STORE && y->op == OP_STORE; x = x->next, y = y->next) {
    if (arg(x, 0) != arg(y, 0) || x->is_volatile != y->is_volatile ||
        !are_alike(arg(x, 1), arg(y, 1)))
      return false;
  }
  if (x->op != OP_JUMP || y->op != OP_JUMP || successor(first, 0) != successor(other, 0) ||
      other->predecessors->len != 1)
    return false;
  for (struct node *phi = successor(first, 0)->first_node; phi->op == OP_PHI; phi = phi->next) {
    if (!are_alike(passed_on(phi, first), passed_on(phi, other)))
      return false;
  }
  return true;
}

/* Consecutive cases of a switch. */
struct rows {
  struct node *dispatch;
  unsigned first, count;
};

static struct rows longest_rows(struct node *dispatch) {
  struct rows best = {dispatch, 0, 0};
  for (unsigned first = 0, end; first < dispatch->cases->len; first = MAX(end, first + 1)) {
    for (end = first; end < dispatch->cases->len &&
                      label_of(dispatch, end) - label_of(dispatch, first) == end - first &&
                      is_same_row(target_of(dispatch, first), target_of(dispatch, end));)
      end++;
    if (end - first > best.count)
      best = (struct rows){dispatch, first, end - first};
  }
  return best;
}

/* Cases that share their code are one test of a range as they are. */
static unsigned distinct_targets(struct rows rows) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < rows.count; i++)
    g_hash_table_add(seen, target_of(rows.dispatch, rows.first + i));
  return g_hash_table_size(seen);
}

/* The one of `values` that the selector chooses. */
static struct node *look_up(struct builder *b, struct rows rows, struct node **values) {
  struct function *fn = b->fn;
  unsigned equal = 0;
  while (equal < rows.count && values[equal] == values[0])
    equal++;
  if (equal == rows.count)
    return values[0];
  struct symbol *table = module_add_symbol(fn->module, SYMBOL_PROGRAM,
                                           arena_printf(fn->arena, "%s$cases", fn->symbol->name));
  table->is_defined = true;
  table->size_words = rows.count;
  table->image = arena_array(fn->arena, sizeof(struct constant));
  for (unsigned i = 0; i < rows.count; i++)
    g_array_append_val(table->image, ((struct constant){NULL, signed_value(values[i])}));
  struct node *selector = arg(rows.dispatch, 0);
  struct node *base = symbol_node(fn, table, -(int16_t)label_of(rows.dispatch, rows.first));
  return build1(b, OP_LOAD_PROGRAM,
                build2(b, OP_ADD, selector->words == 1 ? selector : build_low(b, selector), base));
}

static struct block *build_lookups(struct function *fn, struct rows rows) {
  struct block *model = target_of(rows.dispatch, rows.first), *join = successor(model, 0);
  struct builder b = {fn, cfg_add_block(fn), NULL, rows.dispatch->line};
  g_autofree struct node **stores = g_new(struct node *, rows.count);
  g_autofree struct node **values = g_new(struct node *, rows.count);
  for (unsigned i = 0; i < rows.count; i++)
    stores[i] = target_of(rows.dispatch, rows.first + i)->first_node;
  for (struct node *store = model->first_node; store->op == OP_STORE; store = store->next) {
    for (unsigned i = 0; i < rows.count; i++) {
      values[i] = arg(stores[i], 1);
      stores[i] = stores[i]->next;
    }
    node_clone(&b, store, (struct node *[]){arg(store, 0), look_up(&b, rows, values)});
  }
  for (struct node *phi = join->first_node; phi->op == OP_PHI; phi = phi->next) {
    for (unsigned i = 0; i < rows.count; i++)
      values[i] = passed_on(phi, target_of(rows.dispatch, rows.first + i));
    phi_append_arg(fn, phi, look_up(&b, rows, values));
  }
  end_with_jump(fn, b.block, join);
  return b.block;
}

static void remove_cases(struct function *fn, struct rows rows) {
  struct node *dispatch = rows.dispatch;
  struct block *block = dispatch->block;
  g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
  g_array_remove_range(dispatch->cases, rows.first, rows.count);
  for (unsigned i = 0; i < dispatch->cases->len; i++)
    g_hash_table_add(targets, target_of(dispatch, i));
  for (unsigned i = block->successors->len; i-- > 1;) {
    if (!g_hash_table_contains(targets, successor(block, i)))
      edge_remove(block, successor(block, i));
  }
  if (!dispatch->cases->len) {
    struct builder b = builder_at(fn, dispatch);
    node_add(&b, OP_JUMP, 0, 0, NULL);
    node_remove(dispatch);
  }
}

static void tabulate(struct function *fn, struct node *dispatch) {
  struct rows rows = longest_rows(dispatch);
  if (distinct_targets(rows) < MIN_ROWS)
    return;
  struct block *lookups = build_lookups(fn, rows);
  struct builder test = {fn, dispatch->block, NULL, dispatch->line};
  struct block *others = block_split_before(fn, dispatch);
  struct node *index = build_k(&test, OP_SUB, arg(dispatch, 0), label_of(dispatch, rows.first));
  test.block->likelihood = rows.count / (dispatch->cases->len + 1.0);
  end_with_branch(&test, build_k(&test, OP_ULT, index, rows.count), lookups, others);
  remove_cases(fn, rows);
}

void tabulate_switches(struct function *fn) {
  unsigned count = fn->block_count, blocks = fn->blocks->len;
  /* In a section of its own, a function may have to run while flash cannot be read. */
  for (unsigned i = 0; i < blocks && fn->optimizes && !fn->symbol->section; i++) {
    struct node *last = ((struct block *)fn->blocks->pdata[i])->last_node;
    if (last->op == OP_SWITCH)
      tabulate(fn, last);
  }
  if (fn->block_count != count)
    simplify(fn);
}
