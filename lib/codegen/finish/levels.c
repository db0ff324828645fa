/* Counts the levels of the hardware stack along the calls of a module.
 *
 * A fragment may make a call if all the callers above and all the callees below stay within the
 * levels of interrupted code. What room there is goes to the deepest calls first: a function is
 * taken to use all that it is offered. */
#include "levels.h"

#include "c2xx/components.h"

static struct function *callee_of(const struct insn *insn) {
  return insn_is_call(insn) ? known_function(insn->constant.symbol) : NULL;
}

static void list_callees(void *fn, GPtrArray *callees) {
  FOR_EACH (struct block, block, ((struct function *)fn)->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (callee_of(insn))
        g_ptr_array_add(callees, callee_of(insn));
    }
  }
}

static bool is_fragment(const struct function *fn) {
  return !fn->source;
}

static unsigned held_during(const struct function *fn, const struct insn *call) {
  return call->op != ISA_B && !fn->pops_return_address;
}

static unsigned depth_of(const struct levels *levels, const struct insn *call) {
  const struct function *callee = callee_of(call);
  if (call->is_helper)
    return HELPER_LEVELS;
  bool is_counted = callee && (callee->has_effects || is_fragment(callee));
  return is_counted ? levels->depth[callee->symbol->id] : INTERRUPTIBLE_LEVELS;
}

bool has_room_for_fragment(const struct levels *levels, const struct function *fn) {
  return levels->above[fn->symbol->id] + 2 <= INTERRUPTIBLE_LEVELS;
}

bool has_room_around(const struct levels *levels, const struct function *fn,
                     const struct insn *call) {
  return levels->above[fn->symbol->id] + held_during(fn, call) + 1 + depth_of(levels, call) <=
         INTERRUPTIBLE_LEVELS;
}

/* Callers out of sight may hold all that a function has not been granted. */
static unsigned held_by_strangers(const struct function *fn) {
  if (is_fragment(fn) || fn->is_outermost || (fn->is_private && fn->has_effects))
    return 0;
  unsigned granted = fn->has_effects ? fn->effects.hardware_levels : MAX_HELD_LEVELS;
  return INTERRUPTIBLE_LEVELS - 1 - MIN(granted, MAX_HELD_LEVELS);
}

static void pass_down(struct levels *levels, const struct function *fn) {
  unsigned *above = &levels->above[fn->symbol->id];
  *above = MAX(*above, held_by_strangers(fn));
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      unsigned *below = callee_of(insn) ? &levels->above[callee_of(insn)->symbol->id] : NULL;
      if (below)
        *below = MAX(*below, *above + held_during(fn, insn));
    }
  }
}

static void add_up(struct levels *levels, const struct function *fn) {
  unsigned depth = 1 + (fn->prefers_size && has_room_for_fragment(levels, fn));
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      bool may_move = fn->prefers_size && insn->op == ISA_CALL && has_room_around(levels, fn, insn);
      if (insn_is_call(insn))
        depth = MAX(depth, held_during(fn, insn) + may_move + depth_of(levels, insn));
      else if ((insn->op == ISA_PUSH || insn->op == ISA_PSHD) && !insn->is_fixed)
        depth = MAX(depth, 2);
    }
  }
  levels->depth[fn->symbol->id] = depth;
}

struct levels find_levels(struct arena *arena, const struct module *module) {
  struct levels levels = {ARENA_ARRAY(arena, unsigned, module->symbols->len),
                          ARENA_ARRAY(arena, unsigned, module->symbols->len)};
  const GPtrArray *components = find_components(arena, module->functions, list_callees);
  FOR_EACH_REVERSE (struct component, component, components) {
    FOR_EACH (struct function, fn, component->members)
      pass_down(&levels, fn);
  }
  FOR_EACH (struct component, component, components) {
    FOR_EACH (struct function, fn, component->members) {
      if (component->is_cycle)
        levels.depth[fn->symbol->id] = INTERRUPTIBLE_LEVELS;
    }
    FOR_EACH (struct function, fn, component->members)
      add_up(&levels, fn);
  }
  return levels;
}
