/* No two words of a struct or array in another file, or of a large one, are known to share a data
 * page, so each direct access would need an LDP. Where several follow one another, one address
 * register reaches them all:
 *
 *     LDP #m+1; LACL m+1; LDP #m+2; ADDS m+2; LDP #m; SACL m
 *     LAR AR5,#m+1; LACL *+; ADDS *-; MAR *-; SACL *
 */
#include "passes.h"

enum { MIN_ACCESSES = 3, MAX_RUNS = 8 };

/* Accesses to one object, near the first. */
struct run {
  struct node *base;
  GPtrArray *accesses;
  unsigned changes; /* of the word, from one to the next */
};

static bool has_unknown_pages(const struct symbol *symbol) {
  return !symbol->is_scalar && symbol->kind != SYMBOL_FRAME &&
         (!symbol->is_defined || symbol->is_weak || symbol->section ||
          symbol->size_words > ISA_PAGE_WORDS);
}

static void end_run(struct function *fn, struct run *run) {
  FOR_EACH (struct node, access, run->accesses) {
    struct builder b = builder_at(fn, access);
    struct node *distance = constant_node(fn, 1, arg(access, 0)->value - run->base->value);
    if (run->changes >= MIN_ACCESSES + (fn->prefers_size ? 1u : 0))
      set_arg(access, 0, NODE_ADD(&b, OP_ADD, 1, run->base, distance));
  }
  g_ptr_array_set_size(run->accesses, 0);
  run->base = NULL;
  run->changes = 0;
}

static void add_access(struct function *fn, struct run *runs, struct node *access) {
  struct node *address = arg(access, 0);
  struct run *run = runs;
  while (run + 1 < runs + MAX_RUNS && run->base && run->base->origin != address->origin)
    run++;
  if (run->base &&
      (run->base->origin != address->origin || !is_near(address->value - run->base->value)))
    end_run(fn, run);
  struct node *last = run->base ? run->accesses->pdata[run->accesses->len - 1] : NULL;
  unsigned words = access->op == OP_LOAD ? access->words : arg(access, 1)->words;
  run->changes += !last || arg(last, 0) != address || words > 1 ? words : 0;
  run->base = run->base ? run->base : address;
  g_ptr_array_add(run->accesses, access);
}

void share_bases(struct function *fn) {
  struct run runs[MAX_RUNS] = {0};
  for (unsigned i = 0; i < MAX_RUNS; i++)
    runs[i].accesses = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, fn->optimizes ? block->first_node : NULL) {
      bool is_access = node->op == OP_LOAD || node->op == OP_STORE;
      if (is_access && arg(node, 0)->op == OP_SYMBOL && has_unknown_pages(arg(node, 0)->symbol))
        add_access(fn, runs, node);
      for (unsigned i = 0; (!node->next || registers_clobbered_by(fn, node)) && i < MAX_RUNS; i++)
        end_run(fn, &runs[i]);
    }
  }
  for (unsigned i = 0; i < MAX_RUNS; i++)
    g_ptr_array_unref(runs[i].accesses);
}
