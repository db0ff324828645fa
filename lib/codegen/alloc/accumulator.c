/* Keeps values in ACC and T from one tree to the next. A load at a join moves to the ways in that
 * lack it, and a store moves to the way out that needs it; reloads.c then removes what has become
 * needless. So a sum stays in ACC around its loop. */
#include "contents.h"

enum { MAX_ROUNDS = 3, MAX_SCAN = 24 };

/* The load of `resource` that could as well be the first instruction of `block`. */
static struct insn *leading_load(const struct function *fn, const struct block *block,
                                 uint32_t resource, struct contents *goal) {
  struct insn *load = block->first;
  for (unsigned i = 0; load && i < MAX_SCAN && !((insn_reads(load) | insn_writes(load)) & resource);
       i++)
    load = load->next;
  if (!load || !(insn_writes(load) & resource) || !contents_loaded(load, goal))
    return NULL;
  struct contents kept = *goal;
  for (const struct insn *insn = block->first; insn != load; insn = insn->next)
    contents_apply(fn, &kept, insn);
  return contents_include(&kept, goal) ? load : NULL;
}

double cost_of_adding(const struct function *fn, const struct block *block, double words,
                      double cycles) {
  bool needs_jump = !block->first && block->predecessors->len == 1 && block->successors->len == 1 &&
                    predecessor(block, 0)->successors->len > 1 &&
                    successor(block, 0)->predecessors->len > 1;
  bool may_fall_through = needs_jump && successor(block, 0)->index == block->index + 1;
  double jumps = needs_jump ? (may_fall_through ? 0.4 : 1) : 0;
  return code_cost(fn, block, words + jumps * op_words(ISA_B), cycles + jumps * op_cycles(ISA_B));
}

static bool hoist_load(struct function *fn, const struct contents *at_ends, struct block *block,
                       uint32_t resource) {
  struct contents goal;
  struct insn *load = leading_load(fn, block, resource, &goal);
  if (!load)
    return false;
  /* Where the load goes, the store before it often follows; a constant is then not stored at all.
   */
  double words = op_words(load->op), gain = code_cost(fn, block, words, words);
  bool is_last_use = is_temporary(&load->operand);
  FOR_EACH (struct block, from, block->predecessors) {
    bool is_stored_last =
        is_last_use && from->last && operand_equal(&from->last->operand, &load->operand);
    if (contents_include(&at_ends[from->index], &goal))
      gain += is_stored_last ? code_cost(fn, from, words, words) / 2 : 0;
    else if (!(is_stored_last && from->last->op == ISA_SPLK))
      gain -= cost_of_adding(fn, from, words, words);
  }
  if (gain <= 0)
    return false;
  FOR_EACH (struct block, from, block->predecessors) {
    struct cursor end = cursor_at_end(fn, from);
    emit_like(&end, load);
  }
  insn_remove(load);
  return true;
}

static bool hoist_loads(struct function *fn) {
  g_autofree struct contents *at_ends = contents_analyze(fn, contents_apply);
  bool changed = false;
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->predecessors->len > 1) {
      changed |= hoist_load(fn, at_ends, block, ISA_RES_ACC);
      changed |= hoist_load(fn, at_ends, block, ISA_RES_T);
    }
  }
  return changed;
}

static bool sink_store(struct function *fn, const struct liveness *live, struct insn *store) {
  struct block *block = store->block, *target = NULL;
  unsigned words = insn_access_words(store);
  for (const struct insn *insn = store->next; insn; insn = insn->next) {
    if (insn->operand.variable == store->operand.variable)
      return false;
  }
  FOR_EACH (struct block, next, block->successors) {
    if (!is_live_at(live, &store->operand, words, live->blocks[next->index].start))
      continue;
    if (target)
      return false;
    target = next;
  }
  if (!target || cost_of_adding(fn, target, words, words) >= code_cost(fn, block, words, words))
    return false;
  struct cursor start = cursor_at_start(fn, target);
  insn_move(store, &start);
  return true;
}

static bool sink_stores(struct function *fn) {
  g_autoptr(liveness) live = liveness_new(fn);
  bool changed = false;
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    FOR_LIST_REVERSE (struct insn, insn, block->successors->len > 1 ? block->last : NULL) {
      if (insn_writes(insn) & ISA_RES_ACC)
        break;
      if ((insn->op == ISA_SACL || insn->op == ISA_SACH || insn->op == PSEUDO_STORE_LONG) &&
          is_temporary(&insn->operand))
        changed |= sink_store(fn, live, insn);
    }
  }
  return changed;
}

/* Whether the constant that `store` stores is stored or loaded again before ACC changes. */
static bool is_wanted_again(const struct insn *store) {
  const struct insn *insn = store->next;
  for (unsigned i = 0; insn && i < MAX_SCAN; i++, insn = insn->next) {
    bool is_constant = insn->op == ISA_SPLK || insn->op == ISA_LACL_IMM;
    if (is_constant && insn->constant.symbol == store->constant.symbol &&
        insn->constant.value == store->constant.value)
      return true;
    if (insn_writes(insn) & ISA_RES_ACC)
      break;
  }
  return false;
}

/* A constant that was just stored is loaded as a constant, so that the store may go. */
static void forward_constant(struct function *fn, const struct insn *store) {
  struct insn *load = store->next;
  if (!load || !is_temporary(&store->operand) || !operand_equal(&load->operand, &store->operand) ||
      !(load->op == ISA_LACL || (load->op == ISA_LACC && load->form == FORM_SEXT)) ||
      (store->constant.symbol && load->form != FORM_LOW))
    return;
  struct cursor at = cursor_before(fn, load);
  if (load->form == FORM_LOW)
    emit_load_word_constant(&at, store->constant);
  else
    emit_load_constant(&at, load->op == ISA_LACC ? (int16_t)store->constant.value
                                                 : (uint16_t)store->constant.value);
  insn_remove(load);
}

static void share_constants(struct function *fn) {
  machine_liveness(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    for (struct insn *insn = block->first; insn; insn = insn->next) {
      if (insn->op != ISA_SPLK)
        continue;
      forward_constant(fn, insn);
      struct cursor at = cursor_before(fn, insn);
      if (!(insn->live_after & ISA_RES_ACC) && is_wanted_again(insn))
        emit_load_word_constant(&at, insn->constant);
    }
  }
}

/* A move goes through ACC where that is free, so that what follows can use the word. */
static void move_by_free_accumulator(struct function *fn) {
  machine_liveness(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->op == ISA_PSHD && !(insn->live_after & ISA_RES_ACC))
        move_by_accumulator(insn);
    }
  }
}

/* A product that is stored and at once loaded goes through ACC instead. */
static void store_product_by_accumulator(struct insn *store) {
  struct insn *load = store->next;
  bool is_long = store->op == PSEUDO_STORE_PRODUCT;
  if (!load || !is_temporary(&store->operand) || !operand_equal(&load->operand, &store->operand) ||
      !(is_long ? load->op == PSEUDO_LOAD_LONG : load->op == ISA_LACL && load->form == FORM_LOW))
    return;
  store->op = ISA_PAC;
  store->operand = (struct operand){0};
  load->op = is_long ? PSEUDO_STORE_LONG : ISA_SACL;
}

static void store_products_by_accumulator(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->op == PSEUDO_STORE_PRODUCT || insn->op == ISA_SPL)
        store_product_by_accumulator(insn);
    }
  }
}

static void move_loads_and_stores(struct function *fn) {
  remove_redundant(fn);
  for (unsigned round = 0; round < MAX_ROUNDS; round++) {
    bool has_hoisted = hoist_loads(fn);
    if (has_hoisted)
      remove_redundant(fn);
    if (!sink_stores(fn) && !has_hoisted)
      break;
  }
}

/* An empty asm() keeps a waiting loop reading memory. From here on, no pass would make it stop. */
static void remove_fences(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->op == PSEUDO_ASM && !*insn->text)
        insn_remove(insn);
    }
  }
}

void keep_values_in_accumulator(struct function *fn) {
  if (fn->optimizes) {
    store_products_by_accumulator(fn);
    move_loads_and_stores(fn);
    move_by_free_accumulator(fn);
    move_loads_and_stores(fn);
    share_constants(fn);
  }
  remove_redundant(fn);
  remove_fences(fn);
}
