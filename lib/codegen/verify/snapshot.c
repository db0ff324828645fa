/* Copies a function's nodes, and finds the objects that addresses point into and the values that
 * each block carries in. */
#include "source.h"
#include "verify.h"

#include <stdlib.h>

/* How far back from a live value the code may go to compute it again. */
enum { RECOMPUTED_DEPTH = 4 };

struct copier {
  struct function *fn;
  struct source *source;
  struct step **steps;          /* by the id of the node */
  struct step **counters;       /* by the id of the variable; the stride last */
  struct source_block **blocks; /* by id */
};

static struct step *step_new(struct copier *c, struct step model) {
  model.slot = c->source->steps->len;
  struct step *step = arena_copy(c->fn->arena, &model, sizeof model);
  g_ptr_array_add(c->source->steps, step);
  return step;
}

static struct step *counter_for(struct copier *c, const struct node *node) {
  struct step **counter = &c->counters[node->variable ? node->variable->id : c->fn->variables->len];
  if (!*counter)
    *counter = step_new(
        c, (struct step){.op = OP_SET_COUNTER, .words = 1, .facts = {INT16_MIN, INT16_MAX, 0, 0}});
  return *counter;
}

static struct step *copy_node(struct copier *c, struct node *node) {
  if (c->steps[node->id])
    return c->steps[node->id];
  bool sets = node->op == OP_SET_COUNTER || node->op == OP_SET_STRIDE;
  bool counts = node->op == OP_COUNT || node->op == OP_STRIDE;
  struct step model = {.op = node->op,
                       .words = node->words,
                       .is_leaf = !node->block,
                       .is_volatile = node->is_volatile,
                       .is_derived = node->argument_count && node->op != OP_PHI &&
                                     node->op != OP_STRUCT && !has_trait(node, IS_BARRIER),
                       .is_measured = node->origin && node->origin->is_measured,
                       .argument_count = node->argument_count + counts,
                       .arguments =
                           ARENA_ARRAY(c->fn->arena, struct step *, node->argument_count + counts),
                       .value = node->value,
                       .symbol = node->symbol,
                       .variable = node->variable,
                       .text = node->text,
                       .facts = node->facts,
                       .line = node->line,
                       .sets = sets ? counter_for(c, node) : NULL,
                       .block = node->block ? c->blocks[node->block->id] : NULL};
  for (unsigned i = 0; i < node->argument_count && node->op != OP_PHI; i++)
    model.arguments[i] = copy_node(c, arg(node, i));
  if (counts)
    model.arguments[node->argument_count] = counter_for(c, node);
  if (node->op == OP_GET_REGISTER || node->op == OP_SET_REGISTER)
    c->source->reserved_registers |= 1 << node->value;
  return c->steps[node->id] = step_new(c, model);
}

static void copy_block(struct copier *c, struct block *block) {
  struct source_block *copy = c->blocks[block->id];
  FOR_LIST (struct node, node, block->first_node)
    g_ptr_array_add(copy->steps, copy_node(c, node));
  FOR_EACH (struct block, from, block->predecessors)
    g_ptr_array_add(copy->predecessors, c->blocks[from->id]);
  FOR_EACH (struct block, to, block->successors)
    g_ptr_array_add(copy->successors, c->blocks[to->id]);
  const GArray *cases = block->last_node->cases;
  copy->cases = cases ? arena_ptr_array(c->fn->arena) : NULL;
  for (unsigned i = 0; cases && i < cases->len; i++)
    g_ptr_array_add(copy->cases, c->blocks[g_array_index(cases, struct switch_case, i).target->id]);
}

/* Objects */

static bool are_one_object(const struct step *a, const struct step *b) {
  return a && b && a->symbol == b->symbol && a->variable == b->variable;
}

/* An address that the program uses as a number gives no sum its object. */
static const struct step *object_of_sum(const struct step *x, const struct step *y) {
  const struct step *object = x->object && y->object ? NULL : x->object ? x->object : y->object;
  const struct symbol *symbol = object ? object->symbol : NULL;
  bool is_number =
      object && (object->is_measured || (symbol && !symbol->is_defined && symbol->is_scalar));
  return is_number && y->op != OP_CONST ? NULL : object;
}

/* A phi takes the object of its first argument, until another argument shows otherwise. */
static bool find_objects(struct source *source, bool *is_mixed) {
  FOR_EACH (struct step, step, source->steps) {
    if (step->op == OP_FRAME || (step->op == OP_SYMBOL && !is_weak_alias(step->symbol)))
      step->object = step;
  }
  FOR_EACH (struct step, step, source->steps) {
    struct step **arguments = step->arguments;
    if (step->op == OP_ADD || step->op == OP_STRIDE)
      step->object = object_of_sum(arguments[0], arguments[1]);
    else if (step->op == OP_COPY || step->op == OP_STRUCT)
      step->object = arguments[0]->object;
    for (unsigned i = step->argument_count; step->op == OP_PHI && i-- > 0;) {
      if (arguments[i]->is_leaf || arguments[i]->slot < step->slot)
        step->object = is_mixed[step->slot] ? NULL : arguments[i]->object;
    }
  }
  bool is_settled = true;
  FOR_EACH (struct step, step, source->steps) {
    for (unsigned i = 0; step->op == OP_PHI && step->object && i < step->argument_count; i++) {
      if (!are_one_object(step->object, step->arguments[i]->object)) {
        is_mixed[step->slot] = true;
        is_settled = false;
      }
    }
  }
  return is_settled;
}

/* Liveness */

struct use {
  struct step *value;
  struct source_block *block;
};

static bool defines(const struct source_block *block, const struct step *value) {
  FOR_EACH (struct step, step, value->block ? &(GPtrArray){0} : block->steps) {
    if (step->sets == value)
      return true;
  }
  return value->block == block;
}

static void add_use(GArray *uses, struct step *value, struct source_block *block, unsigned depth) {
  if (value->is_leaf)
    return;
  g_array_append_vals(uses, &(struct use){value, block}, 1);
  for (unsigned i = 0;
       depth && value->is_derived && value->block != block && i < value->argument_count; i++)
    add_use(uses, value->arguments[i], block, depth - 1);
}

static int by_slot(gconstpointer a, gconstpointer b) {
  return (int)((const struct use *)a)->value->slot - (int)((const struct use *)b)->value->slot;
}

static void carry_to(struct use use, GPtrArray *work) {
  g_ptr_array_add(work, use.block);
  while (work->len) {
    struct source_block *block = g_ptr_array_steal_index_fast(work, work->len - 1);
    GPtrArray *carried = block->carried;
    bool is_own = defines(block, use.value);
    if ((carried->len && carried->pdata[carried->len - 1] == use.value) ||
        (is_own && use.value->op != OP_PHI))
      continue;
    g_ptr_array_add(carried, use.value);
    if (!is_own)
      g_ptr_array_extend(work, block->predecessors, NULL, NULL);
  }
}

static void find_carried(struct source *source) {
  g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(struct use));
  FOR_EACH (struct step, step, source->steps) {
    for (unsigned i = 0; i < step->argument_count; i++)
      add_use(uses, step->arguments[i],
              step->op == OP_PHI ? step->block->predecessors->pdata[i] : step->block,
              RECOMPUTED_DEPTH);
  }
  g_array_sort(uses, by_slot);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  for (unsigned i = 0; i < uses->len; i++)
    carry_to(g_array_index(uses, struct use, i), work);
}

static int compare_slots(const void *key, const void *member) {
  return (int)((const struct step *)key)->slot - (int)(*(struct step *const *)member)->slot;
}

bool block_has_value(const struct source_block *block, const struct step *value) {
  const GPtrArray *carried = block->carried;
  return value->is_leaf || (carried->len && bsearch(value, carried->pdata, carried->len,
                                                    sizeof(gpointer), compare_slots));
}

void take_snapshot(struct function *fn) {
  struct arena *arena = fn->arena;
  struct source *source = fn->source = ARENA_NEW(arena, struct source);
  *source = (struct source){arena_ptr_array(arena), arena_ptr_array(arena), fn->reserved_registers};
  g_autofree struct step **steps = g_new0(struct step *, fn->node_count + fn->variables->len + 1);
  g_autofree struct source_block **blocks = g_new0(struct source_block *, fn->block_count);
  struct copier c = {fn, source, steps, steps + fn->node_count, blocks};
  FOR_EACH (struct block, block, fn->blocks) {
    struct source_block copy = {
        block_index, arena_ptr_array(arena), arena_ptr_array(arena), arena_ptr_array(arena),
        NULL,        arena_ptr_array(arena)};
    g_ptr_array_add(source->blocks, blocks[block->id] = arena_copy(arena, &copy, sizeof copy));
  }
  FOR_EACH (struct block, block, fn->blocks)
    copy_block(&c, block);
  FOR_EACH (struct block, block, fn->blocks) {
    for (struct node *phi = block->first_node; phi->op == OP_PHI; phi = phi->next) {
      for (unsigned i = 0; i < phi->argument_count; i++)
        steps[phi->id]->arguments[i] = copy_node(&c, arg(phi, i));
    }
  }
  g_autofree bool *is_mixed = g_new0(bool, source->steps->len);
  while (!find_objects(source, is_mixed))
    continue;
  find_carried(source);
}
