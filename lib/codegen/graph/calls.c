/* The call graph of a module. Functions are compiled callees first, so that a caller knows which
 * registers and modes survive each call. */
#include "node.h"

#include "c2xx/components.h"

static const double HANDLER_FREQUENCY = 100;
static const double MAX_FREQUENCY = 1e6;

static struct function *callee_of(struct node *node) {
  return node->op == OP_CALL && arg(node, 0)->op == OP_SYMBOL ? arg(node, 0)->symbol->function
                                                              : NULL;
}

static void list_callees(void *fn, GPtrArray *callees) {
  g_ptr_array_extend(callees, ((struct function *)fn)->callees, NULL, NULL);
}

/* In memory, a short constant takes SPLK where a register takes one word. A computed value reaches
 * an address register only through memory. Memory also needs its page, or to be popped. */
static void weigh_argument(struct variable *parameter, const struct node *value) {
  double upkeep = parameter->is_static ? 0.3 : 0.6;
  bool is_short = value->op == OP_CONST && value->value <= MAX_SHORT;
  bool is_at_hand = value->op == OP_PHI || value->op == OP_PARAMETER || value->op == OP_LOAD;
  parameter->gain_in_accumulator += upkeep + (is_short || value->block ? value->words : 0);
  parameter->gain_in_register += upkeep + (is_short || is_at_hand ? 1 : value->block ? -1 : 0);
}

static void note_call(struct function *callee, struct node *call) {
  callee->call_count++;
  FOR_EACH (struct variable, parameter, callee->parameters) {
    if (callee->is_private)
      weigh_argument(parameter, arg(call, parameter_index + 1));
  }
}

static void find_callees(struct function *fn) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      struct function *callee = callee_of(node);
      if (callee)
        note_call(callee, node);
      if (callee && g_hash_table_add(seen, callee))
        g_ptr_array_add(fn->callees, callee);
    }
  }
}

static void spread_frequency(struct function *fn) {
  if (!fn->is_measured)
    fn->frequency = CLAMP(fn->frequency, fn->is_handler ? HANDLER_FREQUENCY : 1, MAX_FREQUENCY);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      struct function *callee = callee_of(node);
      if (callee && !callee->is_measured && !(callee->is_recursive && fn->is_recursive))
        callee->frequency += fn->frequency * block->frequency;
    }
  }
}

void call_graph_order(struct module *module) {
  FOR_EACH (struct function, fn, module->functions)
    find_callees(fn);
  GPtrArray *components = find_components(module->arena, module->functions, list_callees);
  module->functions = arena_ptr_array(module->arena);
  FOR_EACH (struct component, component, components) {
    FOR_EACH_REVERSE (struct function, fn, component->members) {
      fn->is_recursive |= component->is_cycle;
      g_ptr_array_add(module->functions, fn);
    }
  }
  FOR_EACH_REVERSE (struct function, fn, module->functions)
    spread_frequency(fn);
}
