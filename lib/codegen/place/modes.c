/* Places LDP, and SETC and CLRC of SXM and OVM, where the setting that an instruction needs is not
 * known to hold, as far out of loops as pays.
 * Needs:   the final data layout, and the callees' modes.
 * Ensures: the function's own effect on each mode is recorded for its callers. A private one leaves
 *          its first SXM and DP to them, as they often have those already. */
#include "place.h"

#include <math.h>

/* For size, each caller that lacks a mode would pay a word where the callee pays one. */
enum { MAX_ASKED_CALLERS = 2 };
enum { MAX_WISHES = 64, MAX_WISH_DISTANCE = 16 };

static int64_t need_of(const struct insn *insn, enum mode mode) {
  const struct function *callee = insn_is_call(insn) ? known_function(insn->constant.symbol) : NULL;
  if (callee && callee->entry_modes[mode] != MODE_UNKNOWN)
    return callee->entry_modes[mode];
  switch (mode) {
  case MODE_DP:
    return insn->operand.kind == OPERAND_DIRECT ? page_of(&insn->operand) : MODE_UNKNOWN;
  case MODE_SXM:
    return insn->sxm ? insn->sxm == NEED_SET : MODE_UNKNOWN;
  default:
    if (insn->saturates)
      return 1;
    bool may_overflow = (insn_reads(insn) & ISA_RES_OVM) && !insn->cannot_overflow;
    return may_overflow || insn_is_call(insn) || insn->op == ISA_RET ? 0 : MODE_UNKNOWN;
  }
}

static int64_t effect_of(const struct insn *insn, enum mode mode) {
  return insn_is_call(insn) ? insn_call_effects(insn).modes[mode] : MODE_KEPT;
}

static enum isa_op setter(enum mode mode, int64_t value) {
  static const enum isa_op setters[MODE_COUNT][2] = {
      {ISA_LDP_IMM, ISA_LDP_IMM}, {ISA_CLRC_SXM, ISA_SETC_SXM}, {ISA_CLRC_OVM, ISA_SETC_OVM}};
  return setters[mode][value != 0];
}

static struct demand demand_of(struct function *fn, struct block *block, enum mode mode) {
  struct demand d = {.cost = cost_of_adding(fn, block, 1, op_cycles(setter(mode, 0)))};
  d.exit_cost = d.cost;
  FOR_LIST (struct insn, insn, block->first) {
    int64_t need = need_of(insn, mode), effect = effect_of(insn, mode);
    if (need != MODE_UNKNOWN && !d.has_exit) {
      d.has_need = true;
      d.need = need;
    }
    if (need != MODE_UNKNOWN || effect != MODE_KEPT) {
      d.has_exit = true;
      d.exit = effect == MODE_KEPT ? need : effect;
    }
  }
  return d;
}

static void set_mode(struct cursor at, enum mode mode, int64_t *current, int64_t wanted) {
  if (wanted == MODE_UNKNOWN || wanted == *current)
    return;
  struct insn *insn = emit(&at, setter(mode, *current = wanted));
  if (mode == MODE_DP)
    insn->constant = page_address(at.fn->module, wanted);
}

/* Returns the state at the end of the block. */
static int64_t set_in_block(struct function *fn, struct block *block, enum mode mode,
                            struct labels labels) {
  int64_t current = labels.in;
  FOR_LIST (struct insn, insn, block->first) {
    set_mode(cursor_before(fn, insn), mode, &current, need_of(insn, mode));
    current = effect_of(insn, mode) == MODE_KEPT ? current : effect_of(insn, mode);
  }
  if (block->successors->len)
    set_mode(cursor_at_end(fn, block), mode, &current, labels.out);
  return current;
}

/* What the function would set in its first block. */
static int64_t first_need(const struct function *fn, const struct demand *demands) {
  if (demands->has_exit)
    return demands->has_need ? demands->need : MODE_UNKNOWN;
  g_autofree struct labels *labels =
      find_labels(fn, demands, MODE_UNKNOWN, &(int64_t){MODE_UNKNOWN});
  return labels->out;
}

/* The linker may overlay a variable, and then points a function at a copy, in another page than its
 * callers know. It never does so with static frames. */
static bool is_fixed_page(const struct module *module, int64_t page) {
  const struct symbol *first = page_address(module, page).symbol;
  return !first || first->holds_frames;
}

static void add_wishes(struct function *fn, enum mode mode, const void *values, unsigned count) {
  if (!fn->wishes[mode])
    fn->wishes[mode] = arena_array(fn->arena, sizeof(int64_t));
  g_array_append_vals(fn->wishes[mode], values, MIN(count, MAX_WISHES - fn->wishes[mode]->len));
}

/* Tells the callee of `call` what is needed next; at a return, that is what our own callers need.
 */
static void pass_wish(const struct function *fn, const struct insn *call, enum mode mode) {
  struct function *callee = known_function(call->constant.symbol);
  const struct block *block = call->block;
  const struct insn *insn = call->op == ISA_B ? call : call->next;
  for (unsigned steps = 0; callee && callee != fn && steps < MAX_WISH_DISTANCE; steps++) {
    if (!insn && !block->successors->len)
      return;
    if (!insn) {
      insn = (block = successor(block, 0))->first;
      continue;
    }
    int64_t need = need_of(insn, mode);
    if (need != MODE_UNKNOWN)
      return add_wishes(callee, mode, &need, 1);
    if ((insn == call || insn->op == ISA_RET) && fn->wishes[mode])
      return add_wishes(callee, mode, fn->wishes[mode]->data, fn->wishes[mode]->len);
    if (insn_is_call(insn) && !insn->is_helper)
      return;
    insn = insn->next;
  }
}

void gather_wishes(struct module *module) {
  FOR_EACH_REVERSE (struct function, fn, module->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      FOR_LIST (struct insn, insn, block->first) {
        for (enum mode mode = 0; insn_is_call(insn) && mode < MODE_OVM; mode++)
          pass_wish(fn, insn, mode);
      }
    }
  }
}

static unsigned count_wishes(const GArray *wishes, int64_t value) {
  unsigned count = 0;
  for (unsigned i = 0; i < wishes->len; i++)
    count += g_array_index(wishes, int64_t, i) == value;
  return count;
}

static bool returns(const struct block *block) {
  return !block->successors->len && !block->is_dead_end;
}

static bool may_set_before(const struct insn *exit, enum mode mode) {
  return exit && (exit->op == ISA_RET || exit->op == ISA_B) && effect_of(exit, mode) == MODE_KEPT &&
         need_of(exit, mode) == MODE_UNKNOWN;
}

/* For size, a function sets before it returns what many of its callers would set afterwards.
 * `lasts` has the state at the end of each block. Returns the state on return, which was `usual`.
 */
static int64_t grant_wish(struct function *fn, enum mode mode, int64_t *lasts, int64_t usual) {
  const GArray *wishes = fn->wishes[mode];
  int64_t best = usual;
  for (unsigned i = 0; i < wishes->len; i++) {
    int64_t wish = g_array_index(wishes, int64_t, i);
    if (count_wishes(wishes, wish) > count_wishes(wishes, best) &&
        (mode != MODE_DP || is_fixed_page(fn->module, wish)))
      best = wish;
  }
  double gain = (double)count_wishes(wishes, best) - count_wishes(wishes, usual);
  FOR_EACH (struct block, block, fn->blocks) {
    if (returns(block) && lasts[block->index] != best)
      gain -= may_set_before(block->last, mode) ? cost_of_adding(fn, block, 1, 0) : HUGE_VAL;
  }
  if (gain <= 0)
    return usual;
  FOR_EACH (struct block, block, fn->blocks) {
    if (returns(block))
      set_mode(cursor_before(fn, block->last), mode, &lasts[block->index], best);
  }
  return best;
}

static void place_mode(struct function *fn, enum mode mode) {
  g_autofree struct demand *demands = g_new(struct demand, fn->blocks->len);
  bool is_touched = false;
  FOR_EACH (struct block, block, fn->blocks) {
    demands[block->index] = demand_of(fn, block, mode);
    is_touched |= demands[block->index].has_exit;
  }
  int64_t on_return = MODE_KEPT;
  if (is_touched && mode != MODE_OVM && chooses_convention(fn) &&
      (!fn->prefers_size || fn->call_count <= MAX_ASKED_CALLERS))
    fn->entry_modes[mode] = first_need(fn, demands);
  if (mode == MODE_DP && fn->entry_modes[mode] != MODE_UNKNOWN &&
      !is_fixed_page(fn->module, fn->entry_modes[mode]))
    fn->entry_modes[mode] = MODE_UNKNOWN;
  int64_t on_entry = mode == MODE_OVM ? 0 : fn->entry_modes[mode];
  g_autofree struct labels *labels =
      is_touched ? find_labels(fn, demands, on_entry, &(int64_t){MODE_UNKNOWN}) : NULL;
  g_autofree int64_t *lasts = g_new(int64_t, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks) {
    int64_t last = labels ? set_in_block(fn, block, mode, labels[block->index]) : MODE_KEPT;
    if (returns(block))
      on_return = on_return == MODE_KEPT || on_return == last ? last : MODE_UNKNOWN;
    lasts[block->index] = last;
  }
  if (on_return != MODE_KEPT && fn->wishes[mode] && fn->prefers_size && chooses_convention(fn))
    on_return = grant_wish(fn, mode, lasts, on_return);
  fn->effects.modes[mode] = on_return;
}

static bool saturates(const struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->saturates)
        return true;
    }
  }
  return false;
}

void place_modes(struct function *fn) {
  place_mode(fn, MODE_DP);
  place_mode(fn, MODE_SXM);
  if (saturates(fn)) /* else OVM is never touched, whatever asm() may have made of it */
    place_mode(fn, MODE_OVM);
}

int64_t page_after(const struct insn *insn, int64_t page) {
  if (insn->op == ISA_LDP_IMM)
    return page_of(
        &(struct operand){.symbol = insn->constant.symbol, .offset = insn->constant.value});
  return effect_of(insn, MODE_DP) == MODE_KEPT ? page : effect_of(insn, MODE_DP);
}

int64_t *find_known_pages(const struct function *fn) {
  int64_t *pages = g_new(int64_t, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks)
    pages[block->index] = block->index ? MODE_KEPT : fn->entry_modes[MODE_DP];
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (struct block, block, fn->blocks) {
      int64_t page = pages[block->index];
      FOR_LIST (struct insn, insn, block->first)
        page = page_after(insn, page);
      FOR_EACH (struct block, next, block->successors) {
        int64_t *known = &pages[next->index], old = *known;
        *known = old == MODE_KEPT || old == page ? page : MODE_UNKNOWN;
        changed |= *known != old;
      }
    }
  }
  return pages;
}
