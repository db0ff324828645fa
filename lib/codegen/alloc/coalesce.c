/* Removes moves by giving both sides one variable. Two variables may share unless one is written,
 * other than with a copy of the other, while that is live (Chaitin). The hottest moves go first. */
#include "liveness.h"

struct web {
  struct variable *leader; /* NULL for the leader itself */
  GArray *ranges;
  GPtrArray *writes;
  unsigned deepest_write;
};

struct coalescer {
  struct liveness *live;
  struct web *webs;
};

static struct variable *leader_of(const struct coalescer *c, struct variable *variable) {
  while (c->webs[variable->id].leader)
    variable = c->webs[variable->id].leader;
  return variable;
}

static bool is_whole(const struct operand *operand, unsigned words) {
  return is_temporary(operand) && operand->variable->words == words &&
         operand->variable->reg == NO_REGISTER;
}

static bool is_copy(const struct insn *insn) {
  return insn->op == PSEUDO_MOVE && !insn->constant.value &&
         is_whole(&insn->operand, insn->words) && is_whole(&insn->destination, insn->words);
}

static struct web *web_of(const struct coalescer *c, const struct variable *variable) {
  struct web *web = &c->webs[variable->id];
  if (web->ranges)
    return web;
  web->ranges = ranges_new(c->live->arena);
  web->writes = arena_ptr_array(c->live->arena);
  for (unsigned word = 0; word < variable->words; word++)
    ranges_add(web->ranges, word_ranges(c->live, variable, word));
  const GArray *references = c->live->references[variable->id];
  for (unsigned i = 0; i < references->len; i++) {
    const struct reference *it = &g_array_index(references, struct reference, i);
    if (it->writes) {
      g_ptr_array_add(web->writes, it->insn);
      web->deepest_write = MAX(web->deepest_write, loop_depth(it->insn->block));
    }
  }
  return web;
}

static bool overwrites(const struct coalescer *c, struct variable *writer, struct variable *other) {
  FOR_EACH (struct insn, insn, web_of(c, writer)->writes) {
    struct variable *source = is_copy(insn) ? leader_of(c, insn->operand.variable) : NULL;
    if (source != other && source != writer &&
        ranges_contain(web_of(c, other)->ranges, insn->position + 1))
      return true;
  }
  return false;
}

static void try_merge(struct coalescer *c, struct insn *move, bool enters_loops) {
  struct variable *a = leader_of(c, move->destination.variable),
                  *b = leader_of(c, move->operand.variable);
  if (a == b || (a->is_argument && b->is_argument) ||
      (!enters_loops &&
       web_of(c, a)->deepest_write > MAX(loop_depth(move->block), web_of(c, b)->deepest_write)))
    return;
  if (ranges_overlap(web_of(c, a)->ranges, web_of(c, b)->ranges) &&
      (overwrites(c, a, b) || overwrites(c, b, a)))
    return;
  bool keeps_b =
      b->is_argument || (!a->is_argument && web_of(c, b)->writes->len >= web_of(c, a)->writes->len);
  struct web *kept = web_of(c, keeps_b ? b : a), *merged = web_of(c, keeps_b ? a : b);
  merged->leader = keeps_b ? b : a;
  ranges_add(kept->ranges, merged->ranges);
  g_ptr_array_extend(kept->writes, merged->writes, NULL, NULL);
  kept->deepest_write = MAX(kept->deepest_write, merged->deepest_write);
}

static int hottest_first(gconstpointer a, gconstpointer b) {
  double x = (*(struct insn *const *)a)->block->frequency,
         y = (*(struct insn *const *)b)->block->frequency;
  return order_of(y, x);
}

static void rename_variables(const struct coalescer *c, struct block *block) {
  FOR_LIST (struct insn, insn, block->first) {
    if (insn->operand.variable)
      insn->operand.variable = leader_of(c, insn->operand.variable);
    if (insn->destination.variable)
      insn->destination.variable = leader_of(c, insn->destination.variable);
    if (is_copy(insn) && insn->operand.variable == insn->destination.variable) {
      if (insn->starts_test)
        insn->next->starts_test = true;
      insn_remove(insn);
    }
  }
}

static void coalesce(struct function *fn, bool enters_loops) {
  g_autoptr(GPtrArray) moves = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (is_copy(insn))
        g_ptr_array_add(moves, insn);
    }
  }
  /* After longjmp, a variable must hold what it did, whatever has run since setjmp. */
  if (!moves->len || fn->calls_setjmp)
    return;
  g_ptr_array_sort(moves, hottest_first);
  g_autoptr(liveness) live = liveness_new(fn);
  struct coalescer c = {live, ARENA_ARRAY(live->arena, struct web, fn->variables->len)};
  FOR_EACH (struct insn, move, moves)
    try_merge(&c, move, enters_loops);
  FOR_EACH (struct block, block, fn->blocks)
    rename_variables(&c, block);
}

/* The move into a loop stays, so that the loop may have a register without what comes before it. */
void coalesce_within_loops(struct function *fn) {
  coalesce(fn, false);
}

void coalesce_everywhere(struct function *fn) {
  coalesce(fn, true);
}
