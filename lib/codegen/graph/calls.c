/* The call graph of a module. Functions are compiled callees first, so that a caller knows which
 * registers and modes survive each call. Cycles are found by Tarjan's algorithm. */
#include "node.h"

static const double HANDLER_FREQUENCY = 100;
static const double MAX_FREQUENCY = 1e6;

struct search {
  GPtrArray *order, *stack;
  unsigned count;
  unsigned *number, *lowest; /* by symbol; `lowest` is 0 once the function is in `order` */
};

static struct function *callee_of(struct node *node) {
  return node->op == OP_CALL && arg(node, 0)->op == OP_SYMBOL ? arg(node, 0)->symbol->function
                                                              : NULL;
}

static void visit(struct search *search, struct function *fn) {
  unsigned id = fn->symbol->id, depth = search->stack->len;
  search->number[id] = search->lowest[id] = ++search->count;
  g_ptr_array_add(search->stack, fn);
  FOR_EACH (struct function, callee, fn->callees) {
    unsigned callee_id = callee->symbol->id;
    if (!search->number[callee_id])
      visit(search, callee);
    if (search->lowest[callee_id])
      search->lowest[id] = MIN(search->lowest[id], search->lowest[callee_id]);
    fn->is_recursive |= callee == fn;
  }
  if (search->lowest[id] != search->number[id])
    return;
  bool is_cycle = search->stack->len > depth + 1;
  while (search->stack->len > depth) {
    struct function *member = g_ptr_array_steal_index(search->stack, search->stack->len - 1);
    member->is_recursive |= is_cycle;
    search->lowest[member->symbol->id] = 0;
    g_ptr_array_add(search->order, member);
  }
}

static void find_callees(struct function *fn) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      struct function *callee = callee_of(node);
      if (callee && g_hash_table_add(seen, callee))
        g_ptr_array_add(fn->callees, callee);
    }
  }
}

static void spread_frequency(struct function *fn) {
  fn->frequency = CLAMP(fn->frequency, fn->is_handler ? HANDLER_FREQUENCY : 1, MAX_FREQUENCY);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      struct function *callee = callee_of(node);
      if (callee && !(callee->is_recursive && fn->is_recursive))
        callee->frequency += fn->frequency * block->frequency;
    }
  }
}

void call_graph_order(struct module *module) {
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  g_autofree unsigned *number = g_new0(unsigned, module->symbols->len);
  g_autofree unsigned *lowest = g_new0(unsigned, module->symbols->len);
  struct search search = {arena_ptr_array(module->arena), stack, 0, number, lowest};
  FOR_EACH (struct function, fn, module->functions)
    find_callees(fn);
  FOR_EACH (struct function, fn, module->functions) {
    if (!number[fn->symbol->id])
      visit(&search, fn);
  }
  module->functions = search.order;
  FOR_EACH_REVERSE (struct function, fn, module->functions)
    spread_frequency(fn);
}
