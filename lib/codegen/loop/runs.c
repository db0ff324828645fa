/* Fills and sums of any length. RPT blocks interrupts, so one run is short; whole runs go first.
 *
 *   FILL(p, word, last)        for (; last >= 64; last -= 64, p += 64) FILL(p, word, 63);
 *                              FILL(p, word, last); */
#include "loop.h"

static const double LONG_RUN_SHARE = 0.1;

enum { ADDRESS = 0, LAST = 2, SUM = 3 }; /* the arguments that change from run to run */

/* Merges an argument of `run` with its `next` value, in the loop and after it. */
static void carry(struct function *fn, struct node *run, unsigned index, struct node *phi,
                  struct node *next) {
  struct node *after = phi_new(fn, run->block, phi->words);
  after->is_pointer = phi->is_pointer = index == ADDRESS;
  set_arg(phi, 0, arg(run, index));
  phi_append_arg(fn, phi, next);
  set_arg(after, 0, arg(run, index));
  set_arg(after, 1, next);
  set_arg(run, index, after);
}

static void split(struct function *fn, struct node *run) {
  unsigned words = max_repeat(fn);
  struct builder test = {fn, run->block, NULL, run->line};
  struct block *after = block_split_before(fn, run);
  struct builder b = {fn, cfg_add_block(fn), NULL, run->line};
  run->value &= ~RUN_OF_ANY_LENGTH;
  end_with_branch(&test, build_k(&test, OP_UGE, arg(run, LAST), words), b.block, after);
  test.block->likelihood = LONG_RUN_SHARE;
  b.block->is_optimized = true;
  struct node *address = phi_new(fn, b.block, 1), *last = phi_new(fn, b.block, 1);
  struct node *sum = run->op == OP_REDUCE ? phi_new(fn, b.block, 2) : NULL;
  struct node *whole = node_clone(
      &b, run, (struct node *[]){address, arg(run, 1), constant_node(fn, 1, words - 1), sum});
  struct node *next = build_k(&b, run->value & REDUCE_DOWNWARDS ? OP_SUB : OP_ADD, address, words);
  struct node *rest = build_k(&b, OP_SUB, last, words);
  end_with_branch(&b, build_k(&b, OP_UGE, rest, words), b.block, after);
  carry(fn, run, ADDRESS, address, next);
  carry(fn, run, LAST, last, rest);
  if (sum)
    carry(fn, run, SUM, sum, whole);
}

void split_long_runs(struct function *fn) {
  unsigned count = fn->block_count;
  FOR_EACH (struct block, block, fn->blocks) {
    for (struct node *node = block->first_node; node; node = node->next) {
      if (has_trait(node, REPEATS) && node->value & RUN_OF_ANY_LENGTH)
        split(fn, node);
    }
  }
  if (fn->block_count != count)
    simplify(fn);
}
