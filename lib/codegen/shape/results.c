/* A private function may leave anything above its word in ACC. Where callers test the result, it
 * extends the word for them, which is often free:
 *
 *     CALL key; SACL t; LACL t; BCND L,EQ      ==>      CALL key; BCND L,EQ
 */
#include "passes.h"

enum { MAX_DEPTH = 3 };
/* In instructions. A caller may have to store the result anyway. */
static const double CALLERS_GAIN = 1.5, EXTENSION_COST = 2;

struct demand {
  double calls, gains[FORM_LONG];
};

static bool gains_by(const struct node *user, enum form form) {
  switch (uninverted(user->op)) {
  case OP_EQ:
  case OP_BRANCH:
  case OP_SWITCH:
    return true;
  case OP_ULT:
  case OP_ZEXT:
    return form == FORM_ZEXT;
  case OP_LT:
  case OP_SEXT:
    return form == FORM_SEXT;
  default:
    return false;
  }
}

static struct node *first_reader(struct node *call) {
  FOR_LIST (struct node, node, call->next) {
    for (unsigned i = 0; node->op != OP_STORE && i < node->argument_count; i++) {
      if (arg(node, i) == call)
        return node;
    }
    if (node->op == OP_CALL)
      break;
  }
  return NULL;
}

static void note_call(const struct function *fn, struct node *call, struct demand *demands) {
  const struct function *callee = private_callee(call);
  if (!callee || callee->result_form != FORM_LOW)
    return;
  struct demand *demand = &demands[callee->symbol->id];
  double weight = callee->prefers_size ? 1 : fn->frequency * call->block->frequency;
  const struct node *reader = first_reader(call);
  demand->calls = callee->prefers_size ? 1 : demand->calls + weight;
  for (enum form form = FORM_SEXT; reader && form <= FORM_ZEXT; form++)
    demand->gains[form] += gains_by(reader, form) ? weight * CALLERS_GAIN : 0;
}

static bool comes_extended(struct node *value, enum form form, unsigned depth) {
  if (value->op == OP_PHI || value->op == OP_SELECT) {
    bool all = depth > 0;
    for (unsigned i = value->op == OP_SELECT; all && i < value->argument_count; i++)
      all = comes_extended(arg(value, i), form, depth - 1);
    return all;
  }
  return value->op == OP_CONST || value->op == OP_LOAD || has_trait(value, COMPARES) ||
         (value->op == OP_AND && (form == FORM_ZEXT || is_nonnegative(value)));
}

static void choose_form(struct function *fn, const struct demand *demand) {
  g_autoptr(GPtrArray) returns = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->last_node->op != OP_RETURN)
      continue;
    if (!block->last_node->argument_count) /* it runs off its end, with anything in ACC */
      return;
    g_ptr_array_add(returns, block->last_node);
  }
  double best = 0;
  for (enum form form = FORM_ZEXT; form >= FORM_SEXT; form--) {
    double gain = demand->gains[form];
    FOR_EACH (struct node, exit, returns) {
      /* It would end a tail call. */
      double cost = arg(exit, 0)->op == OP_CALL ? 2 * EXTENSION_COST : EXTENSION_COST;
      gain -= comes_extended(arg(exit, 0), form, MAX_DEPTH) ? 0 : cost * demand->calls;
    }
    if (gain > best) {
      best = gain;
      fn->result_form = form;
    }
  }
  FOR_EACH (struct node, exit, returns)
    exit->value = fn->result_form;
}

void choose_result_forms(struct module *module) {
  g_autofree struct demand *demands = g_new0(struct demand, module->symbols->len);
  FOR_EACH (struct function, fn, module->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      FOR_LIST (struct node, node, block->first_node) {
        if (node->op == OP_CALL && node->words == 1)
          note_call(fn, node, demands);
      }
    }
  }
  FOR_EACH (struct function, fn, module->functions) {
    if (fn->optimizes && demands[fn->symbol->id].calls)
      choose_form(fn, &demands[fn->symbol->id]);
  }
}
