/* Scalars that hold the past values of a signal become one array, in which DMOV and LTD move them:
 *
 *     x2 = x1; x1 = x0;     ==>     x1[1] = x1[0]; x1[0] = x0;
 *
 * Each keeps its name, its initial value and its debug information. */
#include "passes.h"

enum { MAX_HISTORY_WORDS = MAX_PAGE_SHARER_WORDS };

struct scalar {
  bool escapes;
  struct block *written_in; /* the latest that the scan has seen do so */
  struct symbol *newer, *older;
};

static bool is_plain_access(struct node *node, unsigned index) {
  return (node->op == OP_LOAD || node->op == OP_STORE) && index == 0 && !node->is_volatile &&
         !arg(node, 0)->value && (node->op == OP_LOAD ? node : arg(node, 1))->words == 1;
}

static void find_escapes(const struct module *module, struct scalar *scalars) {
  FOR_EACH (struct function, fn, module->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      FOR_LIST (struct node, node, block->first_node) {
        for (unsigned i = 0; i < node->argument_count; i++) {
          if (arg(node, i)->op == OP_SYMBOL)
            scalars[arg(node, i)->symbol->id].escapes |= !is_plain_access(node, i);
        }
      }
    }
  }
  FOR_EACH (struct symbol, symbol, module->symbols) {
    if (symbol->parent)
      scalars[symbol->parent->id].escapes = true;
    for (unsigned i = 0; symbol->image && i < symbol->image->len; i++) {
      if (initial_word(symbol, i).symbol)
        scalars[initial_word(symbol, i).symbol->id].escapes = true;
    }
  }
}

/* The variable that `access` reads or writes, if it may go anywhere. */
static struct symbol *movable_scalar(const struct scalar *scalars, struct node *access) {
  struct symbol *it = arg(access, 0)->op == OP_SYMBOL ? arg(access, 0)->symbol : NULL;
  return it && it->kind == SYMBOL_VARIABLE && it->is_defined && it->size_words == 1 &&
                 !scalars[it->id].escapes && !it->is_global && !it->is_kept && !it->is_weak &&
                 !it->is_alone && !it->is_never_zeroed && !it->section && !it->parent &&
                 it->alignment_words <= 1
             ? it
             : NULL;
}

static void join(struct scalar *scalars, struct symbol *newer, struct symbol *older) {
  const struct symbol *newest = newer;
  while (scalars[newest->id].newer)
    newest = scalars[newest->id].newer;
  if (scalars[newer->id].older || scalars[older->id].newer || newest == older)
    return;
  scalars[newer->id].older = older;
  scalars[older->id].newer = newer;
}

/* A copy counts if its source gets a new value in the same block. */
static void find_histories(struct scalar *scalars, struct block *block) {
  FOR_LIST (struct node, node, block->first_node) {
    if (node->op == OP_STORE && movable_scalar(scalars, node))
      scalars[arg(node, 0)->symbol->id].written_in = block;
  }
  FOR_LIST (struct node, node, block->first_node) {
    struct symbol *older = node->op == OP_STORE ? movable_scalar(scalars, node) : NULL;
    struct node *value = older && arg(node, 1)->op == OP_LOAD ? arg(node, 1) : NULL;
    struct symbol *newer = value && value->block == block ? movable_scalar(scalars, value) : NULL;
    if (newer && scalars[newer->id].written_in == block)
      join(scalars, newer, older);
  }
}

static void make_array(struct module *module, const struct scalar *scalars, struct symbol *newest) {
  unsigned words = 0;
  for (const struct symbol *it = newest; it; it = scalars[it->id].older)
    words++;
  if (words > MIN(MAX_HISTORY_WORDS, module->daram_words))
    return;
  newest->is_scalar = false;
  newest->history = arena_ptr_array(module->arena);
  for (struct symbol *it = scalars[newest->id].older; it; it = scalars[it->id].older) {
    it->newest = newest;
    it->age = newest->size_words++;
    g_ptr_array_add(newest->history, it);
  }
}

static void address_arrays(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      const struct symbol *symbol = node->argument_count ? arg(node, 0)->symbol : NULL;
      if (symbol && symbol->newest)
        set_arg(node, 0, symbol_node(fn, symbol->newest, (int)symbol->age));
    }
  }
}

void gather_histories(struct module *module) {
  if (module->options->split_sections)
    return;
  g_autofree struct scalar *scalars = g_new0(struct scalar, module->symbols->len);
  find_escapes(module, scalars);
  FOR_EACH (struct function, fn, module->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      if (fn->optimizes)
        find_histories(scalars, block);
    }
  }
  FOR_EACH (struct symbol, symbol, module->symbols) {
    if (scalars[symbol->id].older && !scalars[symbol->id].newer)
      make_array(module, scalars, symbol);
  }
  FOR_EACH (struct function, fn, module->functions)
    address_arrays(fn);
}
